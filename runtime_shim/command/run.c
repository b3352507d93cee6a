/* clmigrate run: options, one session, its report. */
#include "command/command.h"

#include "checks/check.h"
#include "command/findings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: clmigrate run [OPTIONS] -- COMMAND...\n"
    "Runs a program, and its children, under the shim. `clmigrate explain` lists the checks.\n\n"
    "  --emulate                 make sub-buffers work at any origin, through aligned copies\n"
    "  --fail-on error|warning   the level of finding that gives exit status 1 (default: error)\n"
    "  --abi FILE                offset slots and alignments, from `clmigrate abi`\n"
    "  --align BYTES             report sub-buffer origins that a device with this alignment would refuse\n"
    "  --guard                   report bytes that a launch changes outside its slices (slow)\n"
    "  --wait                    wait for each command, to name the very one that fails (slow)\n"
    "  --timeout SECONDS         with --guard or --wait: give up on a command that takes longer\n"
    "  --ignore RULES            comma-separated checks to leave out\n"
    "  --format text|json        text goes to stderr; JSON to stdout, and the program's output to stderr\n"
    "  --output FILE             write the report here instead\n"
    "  --load layer|preload      load the shim in this way only (default: whichever works)\n";

static const struct option options[] = {
    {"emulate", no_argument, NULL, 'e'},
    {"timeout", required_argument, NULL, 'T'},
    {"fail-on", required_argument, NULL, 'f'},
    {"abi", required_argument, NULL, 'b'},
    {"align", required_argument, NULL, 'a'},
    {"guard", no_argument, NULL, 'g'},
    {"wait", no_argument, NULL, 'w'},
    {"ignore", required_argument, NULL, 'i'},
    {"format", required_argument, NULL, 'F'},
    {"output", required_argument, NULL, 'o'},
    {"load", required_argument, NULL, 'l'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct {
    Setup setup;
    bool fail_on_warning, json;
    const char *output;
    char ignored[1024];
} Run;

static bool read_align(Setup *setup, const char *value)
{
    size_t digits = strspn(value, "0123456789");
    unsigned long bytes = digits < 10 && !value[digits] ? strtoul(value, NULL, 10) : 0;
    setup->align = value;
    return (bytes && !(bytes & (bytes - 1))) || complain("--align takes a power of two, in bytes, not '%s'", value);
}

static bool read_ignored(Run *run, const char *rules)
{
    for (const char *at = rules; *at; at += strspn(at, ",")) {
        size_t length = strcspn(at, ",");
        const Check *check = check_named(at, length);
        if (!check)
            return complain("no check is named '%.*s'; `clmigrate explain` lists them", (int)length, at);
        size_t used = strlen(run->ignored);
        if (!strstr(run->ignored, check->name))
            snprintf(run->ignored + used, sizeof run->ignored - used, "%s,", check->name);
        at += length;
    }
    run->setup.ignored = run->ignored;
    return true;
}

static bool read_loading(Setup *setup, const char *value)
{
    bool preload, known = read_choice("--load", value, "layer", "preload", &preload);
    setup->loading = preload ? LOADED_BY_PRELOAD : LOADED_AS_LAYER;
    return known;
}

static bool read_option(Run *run, int option)
{
    switch (option) {
    case 'f':
        return read_choice("--fail-on", optarg, "error", "warning", &run->fail_on_warning);
    case 'F':
        return read_choice("--format", optarg, "text", "json", &run->json);
    case 'b':
        return abi_read(&run->setup.abi, optarg);
    case 'a':
        return read_align(&run->setup, optarg);
    case 'i':
        return read_ignored(run, optarg);
    case 'l':
        return read_loading(&run->setup, optarg);
    case 'T':
        return check_timeout(run->setup.timeout = optarg);
    default:
        run->setup.emulate |= option == 'e';
        run->setup.guard |= option == 'g';
        run->setup.wait |= option == 'w';
        run->output = option == 'o' ? optarg : run->output;
        return true;
    }
}

static bool read_options(Run *run, int argc, char **argv)
{
    for (int option; (option = next_option(argc, argv, options, usage)) != -1;)
        if (!read_option(run, option))
            return false;
    run->setup.command = argv + optind;
    run->setup.output = run->json && !run->output ? OUTPUT_TO_STDERR : OUTPUT_SHOWN;
    return optind < argc || complain("no command to run; see `clmigrate run --help`");
}

static const char *loading_name(unsigned loading)
{
    return loading == LOADED_AS_LAYER ? "layer" : loading == LOADED_BY_PRELOAD ? "preload" : "layer and preload";
}

static void write_text(FILE *out, const Findings *findings)
{
    const Totals *totals = &findings->totals;
    size_t errors = findings_at_level(findings, LEVEL_ERROR), warnings = findings_at_level(findings, LEVEL_WARNING);
    for (size_t i = 0; i < findings->count; i++)
        write_finding(out, &findings->items[i]);
    if (totals->uninspected)
        fprintf(
            out,
            "clmigrate: note: --guard could not watch %" PRIu64
            " of the launches: a buffer was mapped, or the launch came from a callback or waited for a user event\n",
            totals->uninspected);
    write_gaps(out, findings);
    if (totals->emulated) {
        fprintf(out, "clmigrate: emulated %" PRIu64 " sub-buffer%s, with ", totals->emulated,
                plural(totals->emulated, "s"));
        write_size(out, totals->copied);
        fputs(" copied\n", out);
    }
    fprintf(out,
            "clmigrate: %zu error%s, %zu warning%s; %" PRIu64 " launch%s and %" PRIu64
            " sub-buffer%s in %d process%s (%s)\n",
            errors, plural(errors, "s"), warnings, plural(warnings, "s"), totals->launches,
            plural(totals->launches, "es"), totals->sub_buffers, plural(totals->sub_buffers, "s"), findings->processes,
            plural((uint64_t)findings->processes, "es"), loading_name(findings->loading));
}

static void write_json(FILE *out, const Findings *findings, const Session *session)
{
    const Totals *totals = &findings->totals;
    fprintf(out, "{\n  \"version\": 1,\n  \"loaded\": \"%s\",\n  \"processes\": %d,\n", loading_name(findings->loading),
            findings->processes);
    fprintf(out, "  \"exit_status\": %d,\n  \"signal\": %d,\n", session->exit_status, session->signal);
    fprintf(out,
            "  \"launches\": %" PRIu64 ",\n  \"unguarded_launches\": %" PRIu64 ",\n  \"sub_buffers\": %" PRIu64 ",\n  ",
            totals->launches, totals->uninspected, totals->sub_buffers);
    fprintf(out, "\"unchecked_launches\": %" PRIu64 ",\n  \"unwatched_loaders\": %" PRIu64 ",\n  ", totals->unchecked,
            totals->second_loaders);
    fprintf(out, "\"emulated_sub_buffers\": %" PRIu64 ",\n  \"bytes_copied\": %" PRIu64 ",\n  ", totals->emulated,
            totals->copied);
    write_findings_json(out, findings);
    fputs("\n}\n", out);
}

static int report_session(const Run *run, const Session *session, Findings *findings, FILE *out)
{
    if (!findings->processes) {
        complain("the shim never loaded, so nothing was checked: %s %s without reaching it.\n"
                 "It makes no OpenCL call, is static or set-uid, drops its environment, or opens a loader that\n"
                 "ignores layers. `clmigrate devices` shows what works here.",
                 run->setup.command[0], session_ending(session));
        return EXIT_TROUBLE;
    }
    if (!session_failed(session)) {
        findings_drop_probes(findings);
    } else if (!findings_with_rule(findings, command_stalled_check.name)) {
        char text[128];
        snprintf(text, sizeof text, "the program %s", session_ending(session));
        findings_add(findings, &program_failed_rule, LEVEL_ERROR, text);
    }
    if (run->json) {
        write_json(out, findings, session);
        write_gaps(stderr, findings);
    } else {
        write_text(out, findings);
    }
    bool fails = findings_at_level(findings, LEVEL_ERROR) ||
                 (run->fail_on_warning && findings_at_level(findings, LEVEL_WARNING));
    return fails ? EXIT_FINDINGS : EXIT_CLEAN;
}

static int run_and_report(const Run *run, FILE *out)
{
    Session session;
    Findings findings = {0};
    bool ran = session_run(&session, &run->setup) && findings_read(&findings, &session);
    session_close(&session);
    int status = ran ? report_session(run, &session, &findings, out) : EXIT_TROUBLE;
    free(findings.items);
    return status;
}

/* The file is opened first, so that a long run is not wasted on a wrong path. */
static int run_into_file(const Run *run)
{
    FILE *out = fopen(run->output, "we");
    int status = out ? run_and_report(run, out) : EXIT_TROUBLE;
    if (out && fclose(out) == 0)
        return status;
    complain("cannot write %s: %s", run->output, strerror(errno));
    return EXIT_TROUBLE;
}

int run_command(int argc, char **argv)
{
    Run run = {.setup.loading = LOADED_AS_LAYER | LOADED_BY_PRELOAD};
    int status = EXIT_TROUBLE;
    if (read_options(&run, argc, argv))
        status = run.output ? run_into_file(&run) : run_and_report(&run, run.json ? stdout : stderr);
    free(run.setup.abi.rows);
    return status;
}
