/* clmigrate verify: trace the original and the migrated program, and compare the traces.
 *
 * More runs are made only where the last leave a question open: the original again, to see whether it agrees with
 * itself, and all again with more contents in their traces, where digests differ. */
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

/* The bytes of contents in a trace, after which it has digests. */
enum { BYTE_BUDGET = 64 << 20 };

/* Seconds for one command of the migrated program, besides ten times the whole run of the original. */
enum { LEAST_PATIENCE = 60 };

static const char usage[] =
    "usage: clmigrate verify --before 'COMMAND' --after 'COMMAND' [OPTIONS]\n"
    "Runs both shell commands, and compares whole parent buffers launch by launch.\n\n"
    "  --tolerance X                 let reals differ by X times the larger of 1 and their size\n"
    "  --float NAME, --double NAME   a typedef in the kernels that --tolerance should take for that type\n"
    "  --reference device|oclgrind   where the original runs (default: device)\n"
    "  --abi FILE                    offset slots and alignments, from `clmigrate abi`\n"
    "  --timeout SECONDS             give up on a command that takes longer\n"
    "  --format text|json\n";

static const struct option options[] = {
    {"before", required_argument, NULL, 'B'},
    {"after", required_argument, NULL, 'A'},
    {"tolerance", required_argument, NULL, 't'},
    {"float", required_argument, NULL, 'f'},
    {"double", required_argument, NULL, 'd'},
    {"reference", required_argument, NULL, 'r'},
    {"abi", required_argument, NULL, 'b'},
    {"timeout", required_argument, NULL, 'T'},
    {"format", required_argument, NULL, 'F'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct {
    char *before, *after, *timeout;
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
    case 'T':
        return check_timeout(request->timeout = optarg);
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

static bool trace_is_whole(const Findings *findings, const Session *session, const char *line, int run)
{
    const Finding *stall = run == MIGRATED ? NULL : findings_with_rule(findings, command_stalled_check.name);
    if (findings->trace_error)
        return complain("cannot write a trace in %s: %s; set TMPDIR to a folder with room", session->folder,
                        strerror(findings->trace_error));
    if (stall)
        write_finding(stderr, stall);
    return !stall || complain("`%s` cannot be compared, since it does not go on when each command is waited for", line);
}

static bool trace_run(Verification *verification, const Request *request, int run)
{
    /* Oclgrind preloads itself first, where it would hide the shim. */
    static char shim_first[] = "LD_PRELOAD=\"$" SHIM_FOLDER "/" SHIM_FILE ":$LD_PRELOAD\" exec /bin/sh -c \"$0\"";
    char *line = run == MIGRATED ? request->after : request->before;
    char *plain[] = {"/bin/sh", "-c", line, NULL}, *simulated[] = {"oclgrind", "/bin/sh", "-c", shim_first, line, NULL};
    char patience[24]; /* a wrong offset can keep a kernel from ending */
    snprintf(patience, sizeof patience, "%u", LEAST_PATIENCE + 10 * verification->sessions[ORIGINAL].seconds);
    bool simulate = request->oclgrind && run != MIGRATED;
    Setup setup = {.command = simulate ? simulated : plain,
                   .loading = simulate ? 0 : LOADED_AS_LAYER | LOADED_BY_PRELOAD,
                   .output = OUTPUT_LOGGED,
                   .abi = run == MIGRATED ? request->abi : (Abi){0},
                   .timeout = run == MIGRATED && !request->timeout ? patience : request->timeout,
                   .trace = true,
                   .emulate = verification->emulated && run != MIGRATED,
                   .bytes_from = verification->bytes_from,
                   .byte_budget = verification->byte_budget,
                   .fill = verification->zero_filled ? 0 : FILL};
    Session *session = &verification->sessions[run];
    forget_run(verification, run);
    if (!session_run(session, &setup) || !findings_read(&verification->findings[run], session))
        return false;
    if (session->signal == SIGINT || session->signal == SIGTERM)
        return complain("interrupted");
    if (verification->findings[run].processes)
        return trace_is_whole(&verification->findings[run], session, line, run);
    complain("the shim never loaded: `%s` %s without reaching it", line, session_ending(session));
    session_show_log(session, stderr);
    return false;
}

/* Whether a misaligned origin may be why the original goes wrong, and emulating it has not been tried. */
static bool could_emulate(const Verification *verification, const Request *request)
{
    return !request->oclgrind && !verification->emulated &&
           findings_with_rule(&verification->findings[ORIGINAL], sub_buffer_origin_check.name);
}

static bool original_works(const Verification *verification, int run)
{
    const Session *session = &verification->sessions[run];
    const Finding *limit = findings_with_rule(&verification->findings[run], emulation_limit_check.name);
    if (!session_failed(session))
        return true;
    complain("the original %s%s%s, so there is nothing to compare with", session_ending(session),
             run == REPEAT ? " on its second run" : "",
             verification->emulated ? ", also with its misaligned sub-buffers emulated" : "");
    session_show_log(session, stderr);
    if (limit)
        write_finding(stderr, limit);
    return false;
}

static bool trace_original(Verification *verification, const Request *request)
{
    while (trace_run(verification, request, ORIGINAL)) {
        if (!session_failed(&verification->sessions[ORIGINAL]))
            return true;
        if (could_emulate(verification, request))
            verification->emulated = true;
        else if (!verification->zero_filled)
            verification->zero_filled = true;
        else
            return original_works(verification, ORIGINAL);
    }
    return false;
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

/* Until the original has run again, its one trace stands for both. */
static Difference compare_runs(Verification *verification, const Request *request, bool repeated)
{
    Replay replays[RUNS];
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    for (int run = 0; run < RUNS; run++) {
        int source = run == REPEAT && !repeated ? ORIGINAL : run;
        replays[run] = (Replay){.largest = memory,
                                .session = &verification->sessions[source],
                                .processes = verification->findings[source].processes};
    }
    compare_traces(&verification->comparison, replays, &request->tolerance);
    for (int run = 0; run < RUNS; run++)
        replay_close(&replays[run]);
    return verification->comparison.difference;
}

static bool trace_and_compare(Verification *verification, const Request *request)
{
    forget_run(verification, REPEAT);
    forget_run(verification, MIGRATED);
    if (!trace_original(verification, request) || !trace_run(verification, request, MIGRATED))
        return false;
    Difference difference = compare_runs(verification, request, false);
    if (difference == DIFFERENCE_NONE || difference == DIFFERENCE_DAMAGED || difference == DIFFERENCE_DIGEST)
        return true;
    if (!trace_run(verification, request, REPEAT) || !original_works(verification, REPEAT))
        return false;
    compare_runs(verification, request, true);
    return true;
}

/* An original may ignore a refusal and go on. Where digests differ, the contents from that launch on are traced, and
 * if that does not settle it, all. Returns false if another round would show nothing new. */
static bool plan_next_round(Verification *verification, const Request *request)
{
    const Comparison *comparison = &verification->comparison;
    const Findings *original = &verification->findings[ORIGINAL];
    if (comparison->difference && could_emulate(verification, request) &&
        !findings_with_rule(&verification->findings[MIGRATED], sub_buffer_origin_check.name) &&
        original->totals.refused_origins)
        return verification->emulated = true;
    if (comparison->difference != DIFFERENCE_DIGEST || verification->byte_budget == UINT64_MAX)
        return false;
    verification->byte_budget = verification->bytes_from ? UINT64_MAX : BYTE_BUDGET;
    verification->bytes_from = verification->bytes_from ? 0 : comparison->launch_in_process;
    return true;
}

static bool run_rounds(Verification *verification, const Request *request)
{
    verification->byte_budget = BYTE_BUDGET;
    while (trace_and_compare(verification, request))
        if (!plan_next_round(verification, request))
            return true;
    return false;
}

static bool reach_verdict(Verification *verification)
{
    const Comparison *comparison = &verification->comparison;
    keep_new_errors(&verification->findings[MIGRATED], &verification->findings[ORIGINAL]);
    if (comparison->difference == DIFFERENCE_DAMAGED || comparison->difference == DIFFERENCE_DIGEST)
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
    if (read_options(&request, argc, argv) && run_rounds(verification, &request) && reach_verdict(verification)) {
        (request.json ? write_verdict_json : write_verdict)(stdout, verification);
        status = verdict_is_fault(verification) ? EXIT_FINDINGS : EXIT_CLEAN;
    }
    for (int run = 0; run < RUNS; run++)
        forget_run(verification, run);
    free(verification);
    free(request.abi.rows);
    return status;
}
