/* `clmigrate PATH...` and `clmigrate abi PATH...`: run the pipeline, then write or print what it found. */
#include "cli/commands.h"
#include "cli/root.h"
#include "driver/driver.h"
#include "edit/embedding.h"
#include "edit/write.h"
#include "facts/suppression/baseline.h"
#include "facts/suppression/suppression.h"
#include "report/report.h"
#include "scan/scan.h"

#include <signal.h>
#include <string.h>

struct run {
    struct options options;
    struct arena *arena;
    struct frontend *frontend;
    struct migration *migration;
    const char *fault; /* a whole message */
};

enum exit_status give_up(const char *message)
{
    fprintf(stderr, "%s\n", message);
    return STATUS_FAILED;
}

static void fail_with(struct run *run, const char *sentence)
{
    if (sentence && !run->fault)
        run->fault = error_message(run->arena, "%s", sentence);
}

static void analyse(struct run *run)
{
    if (run->fault)
        return;
    run->migration =
        migrate(run->arena, run->options.settings, scan_tree(run->arena, run->options.settings), run->frontend);
    if (!run->migration)
        fail_with(run, frontend_failure(run->frontend));
}

/* A half-written tree must not be judged, let alone pass. */
static void recover(struct run *run)
{
    bool has_changed = false;
    FOR_EACH (const char *, journal, run->fault ? NULL : inventory_journals(run->migration->project->inventory)) {
        if (run->options.action == ACTION_WRITE)
            fail_with(run, write_recover(run->arena, run->options.settings, journal));
        else if (write_was_committed(journal))
            fail_with(run, "an interrupted run left the migration half written; run clmigrate without --diff or "
                           "--check to finish it");
        has_changed |= write_was_committed(journal);
    }
    if (has_changed && !run->fault) {
        fputs("clmigrate: finished writing the changes of an interrupted run\n", stderr);
        analyse(run);
    }
}

static bool stands_alone(const struct finding *finding)
{
    return !finding->group && !finding->offset && !finding->binding && !finding->program;
}

static bool is_at(const struct chosen_line *chosen, struct span span)
{
    span = span.source ? embedding_locate(span) : span;
    return span.source && strcmp(span.source->path, chosen->path) == 0 && span_position(span).line == chosen->line;
}

static void choose_group(struct run *run, const struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites) {
        struct chosen_line *chosen = ARENA_NEW(run->arena, struct chosen_line);
        *chosen = (struct chosen_line){site->at.source->path, span_position(site->at).line};
        g_ptr_array_add(run->options.settings->chosen_lines, chosen);
    }
}

/* Returns whether anything is there to choose. */
static bool choose(struct run *run, struct chosen_line *chosen)
{
    bool is_found = false;
    g_ptr_array_add(run->options.settings->chosen_lines, chosen);
    FOR_EACH (const struct group *, group, run->migration->plan->groups)
        FOR_EACH (const struct site *, site, group->sites)
            if (is_at(chosen, site->at)) {
                choose_group(run, group);
                is_found = true;
            }
    FOR_EACH (const struct finding *, finding, run->migration->findings)
        is_found |= is_at(chosen, finding->at) && stands_alone(finding);
    return is_found;
}

/* Which sites belong with a chosen one is known only from a plan for all of them. */
static void plan_migration(struct run *run)
{
    struct settings *settings = run->options.settings;
    GPtrArray *lines = settings->chosen_lines;
    settings->chosen_lines = arena_list(run->arena);
    analyse(run);
    recover(run);
    FOR_EACH (struct chosen_line *, chosen, lines)
        if (!run->fault && !choose(run, chosen))
            run->fault = error_message(
                run->arena,
                "--only: %s:%u has no sub-buffer site, and no finding that stands alone; --check lists them",
                path_shown(run->arena, chosen->path), chosen->line);
    if (lines->len)
        analyse(run);
}

static void print(FILE *stream, const GString *text)
{
    fwrite(text->str, 1, text->len, stream);
    fflush(stream);
}

static void print_report(const struct options *options, const struct outcome *outcome, FILE *stream)
{
    static void (*const formats[])(GString *, const struct outcome *) = {[FORMAT_JSON] = report_json,
                                                                         [FORMAT_SARIF] = report_sarif,
                                                                         [FORMAT_GITHUB] = report_github,
                                                                         [FORMAT_MARKDOWN] = report_markdown};
    g_autoptr(GString) text = g_string_new("");
    bool shows_fixed = options->action == ACTION_CHECK;
    if (options->format == FORMAT_TEXT)
        report_text(text, outcome,
                    (struct text_style){options_want_colour(options, stream), options->is_quiet, shows_fixed});
    else
        formats[options->format](text, outcome);
    print(stream, text);
}

static enum exit_status conclude(const struct run *run)
{
    const struct options *options = &run->options;
    const struct outcome *outcome = outcome_new(run->arena, run->migration, options->action == ACTION_WRITE);
    if (options->action == ACTION_DIFF) {
        g_autoptr(GString) patch = g_string_new("");
        report_patch(patch, outcome, options_want_colour(options, stdout));
        print(stdout, patch);
    }
    print_report(options, outcome, options->action == ACTION_DIFF ? stderr : stdout);
    bool is_pending = !outcome->is_written && run->migration->changes->len;
    return outcome->remaining || is_pending ? STATUS_FINDINGS : STATUS_CLEAN;
}

/* Findings that are part of a group go with its sites. */
static GPtrArray *fingerprints_of(const struct run *run)
{
    const struct settings *settings = run->options.settings;
    GPtrArray *fingerprints = arena_list(run->arena);
    FOR_EACH (const struct site *, site, run->migration->project->sites)
        if (!site->is_view && !site_is_suppressed(run->migration->project, site))
            g_ptr_array_add(fingerprints, (char *)baseline_fingerprint(run->arena, settings, SITE_RULE, site->at));
    FOR_EACH (const struct finding *, finding, run->migration->findings) {
        bool is_fixed = finding->edits && finding->edits->len;
        if (stands_alone(finding) && (is_fixed || finding->level != LEVEL_NOTE) &&
            !selector_matches("kept", finding->rule->name))
            g_ptr_array_add(fingerprints,
                            (char *)baseline_fingerprint(run->arena, settings, finding->rule->name, finding->at));
    }
    return fingerprints;
}

static enum exit_status write_baseline(const struct run *run)
{
    GPtrArray *fingerprints = fingerprints_of(run);
    const char *path = root_baseline(&run->options);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, baseline_format(run->arena, fingerprints), -1, &error))
        return give_up(error_message(run->arena, "%s", error->message));
    if (!run->options.is_quiet)
        printf("%s accepts %u finding%s\n", path_shown(run->arena, path), fingerprints->len,
               fingerprints->len == 1 ? "" : "s");
    return STATUS_CLEAN;
}

static enum exit_status describe_tool(enum action action)
{
    if (action == ACTION_HELP)
        options_print_help(stdout);
    else
        puts("clmigrate " CLMIGRATE_VERSION);
    return STATUS_CLEAN;
}

enum exit_status command_migrate(struct arena *arena, char **arguments)
{
    struct run run = {.arena = arena};
    run.fault = options_read(&run.options, arena, arguments);
    if (!run.fault && run.options.action >= ACTION_HELP)
        return describe_tool(run.options.action);
    /* A limit on file size is then an error to report, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    if (!run.fault)
        run.frontend = frontend_open(arena, run.options.settings);
    plan_migration(&run);
    if (!run.fault && run.options.action == ACTION_WRITE)
        fail_with(&run, write_changes(arena, run.options.settings, run.migration->changes));
    if (run.fault)
        return give_up(run.fault);
    return run.options.action == ACTION_BASELINE ? write_baseline(&run) : conclude(&run);
}

enum exit_status command_abi(struct arena *arena, char **arguments)
{
    struct options options;
    const char *fault = options_read(&options, arena, arguments);
    if (fault)
        return give_up(fault);
    if (options.action >= ACTION_HELP)
        return describe_tool(options.action);
    options.settings->lists_kernels = true;
    struct frontend *frontend = frontend_open(arena, options.settings);
    struct project *project = analyse_tree(arena, options.settings, scan_tree(arena, options.settings), frontend);
    if (!project)
        return give_up(error_message(arena, "%s", frontend_failure(frontend)));
    g_autoptr(GString) text = g_string_new("");
    report_abi(text, project);
    print(stdout, text);
    FOR_EACH (const struct input_fault *, unread, project->faults) {
        struct span at = embedding_locate(unread->at);
        fprintf(stderr, "%s:%u:%u: warning: %s\n", printable(arena, at.source ? at.source->name : "clmigrate"),
                span_position(at).line, span_position(at).column, printable(arena, unread->cause));
    }
    return project->faults->len ? STATUS_FINDINGS : STATUS_CLEAN;
}
