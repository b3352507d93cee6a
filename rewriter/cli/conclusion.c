#include "cli/conclusion.h"

#include "report/report.h"

#include <string.h>

/* Headers that were written a moment ago are not tracked yet. That matters only to a check and to a commit. */
static const struct migration *as_seen_by(const struct options *options, const struct migration *migration,
                                          enum run_action action)
{
    if (action == ACTION_CHECK || options->settings->is_tracked_only)
        return migration;
    struct migration *seen = ARENA_NEW(options->arena, struct migration);
    *seen = *migration;
    seen->findings = arena_list(options->arena);
    FOR_EACH (struct finding *, finding, migration->findings)
        if (strcmp(finding->rule->name, "input-untracked") != 0)
            g_ptr_array_add(seen->findings, finding);
    return seen;
}

static void add_report(GString *text, const struct options *options, const struct outcome *outcome,
                       enum run_action action)
{
    static void (*const formats[])(GString *, const struct outcome *) = {[FORMAT_JSON] = report_json,
                                                                         [FORMAT_SARIF] = report_sarif,
                                                                         [FORMAT_GITHUB] = report_github,
                                                                         [FORMAT_MARKDOWN] = report_markdown};
    bool has_colour = options_want_colour(options, action == ACTION_DIFF ? stderr : stdout);
    if (options->format == FORMAT_TEXT)
        report_text(text, outcome,
                    (struct text_style){has_colour, options->is_quiet, action == ACTION_CHECK,
                                        options->settings->verbose, options->counts_rules});
    else
        formats[options->format](text, outcome);
}

static GBytes *bytes_of(struct arena *arena, GString *text)
{
    return arena_adopt(arena, g_string_free_to_bytes(text), (GDestroyNotify)g_bytes_unref);
}

struct printout conclude(const struct options *options, const struct migration *migration, enum run_action action)
{
    struct arena *arena = options->arena;
    const struct outcome *outcome = outcome_new(arena, as_seen_by(options, migration, action), action == ACTION_WRITE);
    GString *output = g_string_new(""), *errors = g_string_new("");
    if (action == ACTION_DIFF)
        report_patch(output, outcome, options_want_colour(options, stdout));
    add_report(action == ACTION_DIFF ? errors : output, options, outcome, action);
    bool is_pending = !outcome->is_written && migration->changes->len;
    return (struct printout){bytes_of(arena, output), bytes_of(arena, errors),
                             outcome->remaining || is_pending ? STATUS_FINDINGS : STATUS_CLEAN};
}
