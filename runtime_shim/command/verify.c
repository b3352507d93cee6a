/* clmigrate verify: trace the original twice and the migrated program once, then compare the traces. */
#include "command/command.h"

#include "command/verdict.h"
#include "track/state.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Not zero, so that a stray write of zero shows; as a float it is too small to matter in a sum. */
enum { FILL = 0xA5 };

static const char usage[] =
    "usage: clmigrate verify --before 'COMMAND' --after 'COMMAND' [OPTIONS]\n"
    "Runs both shell commands, and compares whole parent buffers launch by launch.\n\n"
    "  --tolerance X                 let reals differ by X times the larger of 1 and their size\n"
    "  --float NAME, --double NAME   a typedef in the kernels that --tolerance should take for that type\n"
    "  --reference device|oclgrind   where the original runs (default: device)\n"
    "  --abi FILE                    offset slots and alignments, from `clmigrate abi`\n"
    "  --format text|json\n";

static const struct option options[] = {
    {"before", required_argument, NULL, 'B'},
    {"after", required_argument, NULL, 'A'},
    {"tolerance", required_argument, NULL, 't'},
    {"float", required_argument, NULL, 'f'},
    {"double", required_argument, NULL, 'd'},
    {"reference", required_argument, NULL, 'r'},
    {"abi", required_argument, NULL, 'b'},
    {"format", required_argument, NULL, 'F'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct {
    char *before, *after;
    Tolerance tolerance;
    Abi abi;
    bool oclgrind, json;
} Request;

static bool read_tolerance(Tolerance *tolerance, const char *value)
{
    char *end;
    tolerance->limit = strtod(value, &end);
    return (end != value && !*end && tolerance->limit >= 0 && tolerance->limit < 1) ||
           complain("--tolerance takes a number from 0 to below 1, such as 1e-5, not '%s'", value);
}

static bool read_option(Request *request, int option)
{
    switch (option) {
    case 't':
        return read_tolerance(&request->tolerance, optarg);
    case 'r':
        return read_choice("--reference", optarg, "device", "oclgrind", &request->oclgrind);
    case 'F':
        return read_choice("--format", optarg, "text", "json", &request->json);
    case 'b':
        return abi_read(&request->abi, optarg);
    case 'f':
    case 'd':
        *(option == 'f' ? &request->tolerance.float_type : &request->tolerance.double_type) = optarg;
        return true;
    default:
        *(option == 'B' ? &request->before : &request->after) = optarg;
        return true;
    }
}

static bool read_options(Request *request, int argc, char **argv)
{
    for (int option; (option = next_option(argc, argv, options, usage)) != -1;)
        if (!read_option(request, option))
            return false;
    return (request->before && request->after && optind == argc) ||
           complain("verify takes --before 'COMMAND' and --after 'COMMAND', each in quotes");
}

static void forget_run(Verification *verification, int run)
{
    session_close(&verification->sessions[run]);
    free(verification->findings[run].items);
    verification->findings[run] = (Findings){0};
}

static bool trace_run(Verification *verification, const Request *request, int run)
{
    /* Oclgrind preloads itself first, where it would hide the shim. */
    static char shim_first[] = "LD_PRELOAD=\"$" SHIM_FOLDER "/" SHIM_FILE ":$LD_PRELOAD\" exec /bin/sh -c \"$0\"";
    char *line = run == MIGRATED ? request->after : request->before;
    char *plain[] = {"/bin/sh", "-c", line, NULL}, *simulated[] = {"oclgrind", "/bin/sh", "-c", shim_first, line, NULL};
    bool simulate = request->oclgrind && run != MIGRATED;
    Setup setup = {.command = simulate ? simulated : plain,
                   .loading = simulate ? 0 : LOADED_AS_LAYER | LOADED_BY_PRELOAD,
                   .output = OUTPUT_LOGGED,
                   .abi = run == MIGRATED ? request->abi : (Abi){0},
                   .trace = true,
                   .fill = verification->zero_filled ? 0 : FILL};
    Session *session = &verification->sessions[run];
    if (!session_run(session, &setup) || !findings_read(&verification->findings[run], session))
        return false;
    if (session->signal == SIGINT || session->signal == SIGTERM)
        return complain("interrupted");
    if (verification->findings[run].processes)
        return true;
    complain("the shim never loaded: `%s` %s without reaching it", line, session_ending(session));
    session_show_log(session, stderr);
    return false;
}

/* What shows that a strict driver is why the original failed. */
static const Finding *refused_origin(const Verification *verification, const Request *request)
{
    return request->oclgrind ? NULL : findings_with_rule(&verification->findings[ORIGINAL], "sub-buffer-origin");
}

static bool original_works(const Verification *verification, const Request *request, int run)
{
    const Session *session = &verification->sessions[run];
    const Finding *refusal = refused_origin(verification, request);
    if (!session_failed(session))
        return true;
    complain("the original %s%s, so there is nothing to compare with", session_ending(session),
             run == REPEAT ? " on its second run" : "");
    session_show_log(session, stderr);
    if (refusal) {
        write_finding(stderr, refusal);
        fputs("clmigrate: note: this device is strict about origins; --reference=oclgrind runs the original on a "
              "simulator that is not\n",
              stderr);
    }
    return false;
}

static bool trace_original(Verification *verification, const Request *request)
{
    if (!trace_run(verification, request, ORIGINAL))
        return false;
    if (session_failed(&verification->sessions[ORIGINAL]) && !refused_origin(verification, request)) {
        forget_run(verification, ORIGINAL);
        verification->zero_filled = true;
        if (!trace_run(verification, request, ORIGINAL))
            return false;
    }
    return original_works(verification, request, ORIGINAL) && trace_run(verification, request, REPEAT) &&
           original_works(verification, request, REPEAT);
}

static void keep_new_errors(Findings *migrated, const Findings *original)
{
    size_t kept = 0;
    for (size_t i = 0; i < migrated->count; i++) {
        const Finding *old = findings_with_rule(original, migrated->items[i].entry.rule);
        if (migrated->items[i].entry.level == LEVEL_ERROR && (!old || old->entry.level != LEVEL_ERROR))
            memmove(&migrated->items[kept++], &migrated->items[i], sizeof *migrated->items);
    }
    migrated->count = kept;
}

static bool compare_runs(Verification *verification, const Request *request)
{
    Comparison *comparison = &verification->comparison;
    Replay replays[RUNS];
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    for (int run = 0; run < RUNS; run++)
        replays[run] = (Replay){.largest = memory,
                                .session = &verification->sessions[run],
                                .processes = verification->findings[run].processes};
    compare_traces(comparison, replays, &request->tolerance);
    for (int run = 0; run < RUNS; run++)
        replay_close(&replays[run]);
    keep_new_errors(&verification->findings[MIGRATED], &verification->findings[ORIGINAL]);

    if (comparison->difference == DIFFERENCE_DAMAGED)
        return complain("a trace cannot be read back: it is cut short, or its buffers do not fit in memory");
    if (comparison->difference == DIFFERENCE_UNREPEATABLE)
        return complain("two runs of the original differ in what launch %" PRIu64
                        " is; fix its seed, or launch from one thread",
                        comparison->launch);
    if (!comparison->compared && !verdict_is_fault(verification))
        return complain("nothing was compared: no launch had a buffer that could be read");
    if (comparison->difference)
        verification->location =
            findings_locate(&verification->sessions[MIGRATED], comparison->process, &comparison->place);
    return true;
}

int verify_command(int argc, char **argv)
{
    Request request = {0};
    Verification *verification = allocate(sizeof *verification);
    int status = EXIT_TROUBLE;
    if (read_options(&request, argc, argv) && trace_original(verification, &request) &&
        trace_run(verification, &request, MIGRATED) && compare_runs(verification, &request)) {
        (request.json ? write_verdict_json : write_verdict)(stdout, verification);
        status = verdict_is_fault(verification) ? EXIT_FINDINGS : EXIT_CLEAN;
    }
    for (int run = 0; run < RUNS; run++)
        forget_run(verification, run);
    free(verification);
    free(request.abi.rows);
    return status;
}
