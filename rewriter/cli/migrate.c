/* `clmigrate PATH...` and `clmigrate abi PATH...`: run the pipeline, then write or print what it found. */
#include "cli/commands.h"
#include "cli/recall.h"
#include "cli/root.h"
#include "cli/watchdog.h"
#include "driver/driver.h"
#include "edit/embedding.h"
#include "edit/write.h"
#include "facts/suppression/baseline.h"
#include "facts/suppression/suppression.h"
#include "report/report.h"
#include "scan/scan.h"

#include <signal.h>
#include <string.h>

struct session {
    struct options options;
    struct arena *arena;
    struct inventory *inventory;
    struct frontend *frontend;
    struct migration *migration;
    const char *fault; /* a whole message */
};

enum exit_status give_up(const char *message)
{
    fprintf(stderr, "%s\n", message);
    return STATUS_FAILED;
}

static void fail_with(struct session *run, const char *sentence)
{
    if (sentence && !run->fault)
        run->fault = error_message(run->arena, "%s", sentence);
}

static void analyse(struct session *run)
{
    if (run->fault)
        return;
    run->migration = migrate(run->arena, run->options.settings, run->inventory, run->frontend);
    if (!run->migration)
        fail_with(run, frontend_failure(run->frontend));
}

static void open_project(struct session *run, char **arguments)
{
    run->fault = options_read(&run->options, run->arena, arguments);
    if (!run->fault && run->options.action < ACTION_HELP)
        run->inventory = scan_tree(run->arena, run->options.settings);
}

/* A half-written tree must not be judged, let alone pass. */
static void recover(struct session *run, char **arguments)
{
    bool has_changed = false;
    FOR_EACH (const char *, journal, run->fault ? NULL : inventory_journals(run->inventory)) {
        bool is_half_done = write_is_half_done(run->arena, journal);
        if (run->options.action == ACTION_WRITE)
            fail_with(run, write_recover(run->arena, run->options.settings, journal));
        else if (is_half_done)
            fail_with(run, "an interrupted run left the migration half written; run clmigrate without --diff or "
                           "--check to finish it");
        has_changed |= is_half_done;
    }
    if (has_changed && !run->fault) {
        fputs("clmigrate: finished writing the changes of an interrupted run\n", stderr);
        open_project(run, arguments);
    }
}

static bool is_at(const struct chosen_line *chosen, struct span span)
{
    span = span.source ? embedding_locate(span) : span;
    return span.source && strcmp(span.source->path, chosen->path) == 0 && span_position(span).line == chosen->line;
}

static void choose_group(struct session *run, const struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites) {
        struct chosen_line *chosen = ARENA_NEW(run->arena, struct chosen_line);
        *chosen = (struct chosen_line){site->at.source->path, span_position(site->at).line};
        g_ptr_array_add(run->options.settings->chosen_lines, chosen);
    }
}

/* Returns whether anything is there to choose. */
static bool choose(struct session *run, struct chosen_line *chosen)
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
static void plan_migration(struct session *run)
{
    const GPtrArray *lines = run->options.only;
    analyse(run);
    FOR_EACH (struct chosen_line *, chosen, lines)
        if (!run->fault && !choose(run, chosen))
            run->fault = error_message(
                run->arena,
                "--only: %s:%u has no sub-buffer site, and no finding that stands alone; --check lists them",
                path_shown(run->arena, chosen->path), chosen->line);
    if (lines->len)
        analyse(run);
}

/* Findings that are part of a group go with its sites. */
static GPtrArray *fingerprints_of(const struct session *run)
{
    const struct settings *settings = run->options.settings;
    GPtrArray *fingerprints = arena_list(run->arena);
    FOR_EACH (const struct site *, site, run->migration->project->sites)
        if (!site->is_view && !site_is_suppressed(run->migration->project, site))
            g_ptr_array_add(fingerprints, (char *)baseline_fingerprint(run->arena, settings, SITE_RULE, site->at));
    FOR_EACH (const struct span *, site, scan_foreign_sites(run->migration->project))
        if (!rule_is_suppressed(run->migration->project, SITE_RULE, *site))
            g_ptr_array_add(fingerprints, (char *)baseline_fingerprint(run->arena, settings, SITE_RULE, *site));
    FOR_EACH (const struct finding *, finding, run->migration->findings) {
        bool is_fixed = finding->edits && finding->edits->len;
        if (stands_alone(finding) && (is_fixed || finding->level != LEVEL_NOTE) &&
            !selector_matches("kept", finding->rule->name))
            g_ptr_array_add(fingerprints,
                            (char *)baseline_fingerprint(run->arena, settings, finding->rule->name, finding->at));
    }
    return fingerprints;
}

static enum exit_status write_baseline(const struct session *run)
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

static enum exit_status describe_tool(enum run_action action)
{
    if (action == ACTION_HELP)
        options_print_help(stdout);
    else
        puts("clmigrate " CLMIGRATE_VERSION);
    return STATUS_CLEAN;
}

static void print(FILE *stream, GBytes *text)
{
    if (g_bytes_get_size(text))
        fwrite(g_bytes_get_data(text, NULL), 1, g_bytes_get_size(text), stream);
    fflush(stream);
}

/* A write changes what its conclusion depends on, so storing that would be in vain. */
static struct conclusion *reach_conclusion(struct session *run)
{
    const struct options *options = &run->options;
    bool is_stored = recall_applies(options, run->inventory);
    struct conclusion *conclusion = is_stored ? recall(options, run->inventory, run->frontend) : NULL;
    if (conclusion)
        return conclusion;
    plan_migration(run);
    if (run->fault)
        return NULL;
    conclusion = ARENA_NEW(run->arena, struct conclusion);
    conclusion->changes = run->migration->changes;
    is_stored &= options->action != ACTION_WRITE || !conclusion->changes->len;
    for (enum run_action action = ACTION_WRITE; action <= ACTION_CHECK; action++)
        if (is_stored || action == options->action)
            conclusion->printouts[action] = conclude(options, run->migration, action);
    if (is_stored)
        recall_store(options, run->migration->project, conclusion);
    return conclusion;
}

static enum exit_status carry_out(struct session *run)
{
    struct watchdog *watchdog = watchdog_start(run->arena, run->options.settings);
    run->frontend = frontend_open(run->arena, run->options.settings);
    const struct conclusion *conclusion = reach_conclusion(run);
    watchdog_stop(watchdog);
    if (conclusion && run->options.action == ACTION_WRITE)
        fail_with(run, write_changes(run->arena, run->options.settings, conclusion->changes));
    if (!conclusion || run->fault)
        return give_up(run->fault);
    if (run->options.action == ACTION_BASELINE)
        return write_baseline(run);
    const struct printout *printout = &conclusion->printouts[run->options.action];
    print(stdout, printout->output);
    print(stderr, printout->errors);
    return printout->status;
}

enum exit_status command_migrate(struct arena *arena, char **arguments)
{
    struct session run = {.arena = arena};
    open_project(&run, arguments);
    if (!run.fault && run.options.action >= ACTION_HELP)
        return describe_tool(run.options.action);
    /* A limit on file size is then an error to report, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    recover(&run, arguments);
    return run.fault ? give_up(run.fault) : carry_out(&run);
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
    struct watchdog *watchdog = watchdog_start(arena, options.settings);
    struct project *project = analyse_tree(arena, options.settings, scan_tree(arena, options.settings), frontend);
    watchdog_stop(watchdog);
    if (!project)
        return give_up(error_message(arena, "%s", frontend_failure(frontend)));
    g_autoptr(GString) text = g_string_new("");
    report_abi(text, project);
    fwrite(text->str, 1, text->len, stdout);
    FOR_EACH (const struct input_fault *, unread, project->faults) {
        struct span at = embedding_locate(unread->at);
        fprintf(stderr, "%s:%u:%u: warning: %s\n", printable(arena, at.source ? at.source->name : "clmigrate"),
                span_position(at).line, span_position(at).column, printable(arena, unread->cause));
    }
    return project->faults->len ? STATUS_FINDINGS : STATUS_CLEAN;
}
