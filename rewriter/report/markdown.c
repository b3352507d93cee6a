/* A summary for the reviewer of a pull request: what needs a decision, then the kernels' signatures, then each group
 * with its share of the patch. Whatever comes from the user's files is escaped or fenced, so it stays text. */
#include "edit/diff.h"
#include "facts/suppression/suppression.h"
#include "report/report.h"
#include "report/signature.h"

#include <string.h>

/* GitHub drops a job summary of more than 1 MiB. */
enum { LARGEST_DIFF = 60000, LARGEST_SUMMARY = 900000 };

struct review {
    GString *out;
    const struct outcome *outcome;
    GHashTable *shown; /* the edits that a group's diff holds */
};

static size_t longest_backtick_run(const char *text)
{
    size_t longest = 0;
    for (; (text = strchr(text, '`')); text += strspn(text, "`"))
        longest = MAX(longest, strspn(text, "`"));
    return longest;
}

static void append_code(const struct review *review, const char *text)
{
    text = printable(review->outcome->arena, text);
    g_autofree char *fence = g_strnfill(longest_backtick_run(text) + 1, '`');
    const char *padding = fence[1] ? " " : "";
    g_string_append_printf(review->out, "%s%s%s%s%s", fence, padding, text, padding, fence);
}

/* Messages quote code in backticks. Everything else is escaped, and a mention or an issue's number is broken. */
static void append_prose(const struct review *review, const char *text)
{
    for (text = printable(review->outcome->arena, text); *text; text++) {
        const char *close = *text == '`' ? strchr(text + 1, '`') : NULL;
        if (close && close > text + 1 && close[1] != '`') {
            g_string_append_len(review->out, text, close + 1 - text);
            text = close;
        } else if (*text == '@' || *text == '#') {
            g_string_append_printf(review->out, "%c&#8203;", *text);
        } else {
            g_string_append_printf(review->out, "%s%c", strchr("\\`*_[]<>|~&$!", *text) ? "\\" : "", *text);
        }
    }
}

static void append_place(const struct review *review, struct span at)
{
    const struct outcome *outcome = review->outcome;
    append_code(review, at.source ? arena_printf(outcome->arena, "%s:%u", outcome_path(outcome, at.source),
                                                 span_position(at).line)
                                  : "clmigrate");
}

static void append_diff(const struct review *review, const GString *diff)
{
    if (diff->len > LARGEST_DIFF || review->out->len + diff->len > LARGEST_SUMMARY) {
        g_string_append(review->out, "\nThis diff is too long to show here; it is in the patch.\n");
        return;
    }
    g_autofree char *fence = g_strnfill(MAX(longest_backtick_run(diff->str) + 1, 3), '`');
    g_string_append_printf(review->out, "\n%sdiff\n", fence);
    g_auto(GStrv) lines = g_strsplit(diff->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_suffix(*line, "\r"))
            (*line)[strlen(*line) - 1] = '\0';
        if (**line && !g_str_has_prefix(*line, "diff --git"))
            g_string_append_printf(review->out, "%s\n", printable(review->outcome->arena, *line));
    }
    g_string_append_printf(review->out, "%s\n", fence);
}

static void append_message(const struct review *review, const struct message *message)
{
    g_string_append(review->out, "- ");
    append_place(review, message->at);
    g_string_append_c(review->out, ' ');
    append_prose(review, message->finding->message);
    g_string_append_printf(review->out, " (`%s`)\n", message->finding->rule->name);
    FOR_EACH (const struct step *, step, message->chain) {
        g_string_append(review->out, "  - ");
        append_place(review, step->at);
        g_string_append_c(review->out, ' ');
        append_prose(review, step->text);
        g_string_append_c(review->out, '\n');
    }
    if (message->finding->advice) {
        g_string_append(review->out, "  - **Help:** ");
        append_prose(review, message->finding->advice);
        g_string_append_c(review->out, '\n');
    }
}

static const char *section_of(const struct message *message)
{
    if (message->is_fixed)
        return NULL;
    if (message->finding->level == LEVEL_NOTE)
        return "Notes";
    return selector_matches("kept", message->finding->rule->name) ? "Kept sites" : "Other findings";
}

static void append_section(const struct review *review, const char *title)
{
    unsigned count = 0, left_out = 0;
    FOR_EACH (const struct message *, message, review->outcome->messages) {
        if (g_strcmp0(section_of(message), title) != 0)
            continue;
        if (!count++)
            g_string_append_printf(review->out, "\n### %s\n\n", title);
        if (review->out->len < LARGEST_SUMMARY)
            append_message(review, message);
        else
            left_out++;
    }
    if (left_out)
        g_string_append_printf(review->out, "- and %u more\n", left_out);
}

static void append_kernels(const struct review *review)
{
    const struct outcome *outcome = review->outcome;
    g_autoptr(GString) diff = g_string_new("");
    FOR_EACH (const struct kernel *, kernel, outcome_kernels(outcome)) {
        struct signatures signatures = kernel_signatures(outcome, kernel);
        struct span at = outcome_place(outcome, kernel->at);
        g_string_append_printf(diff, "@@ %s:%u @@\n-%s\n+%s\n",
                               printable(outcome->arena, outcome_path(outcome, at.source)), span_position(at).line,
                               signatures.before, signatures.after);
    }
    if (!diff->len)
        return;
    g_string_append(review->out, "\n### Kernel signatures\n");
    append_diff(review, diff);
}

static bool serves_group(const struct outcome *outcome, const struct finding *finding, const struct group *group)
{
    if (finding->group || finding->offset)
        return finding->group ? finding->group == group : list_has(finding->offset->groups, group);
    FOR_EACH (const struct kernel_parameter *, parameter, finding->binding ? finding->binding->parameters : NULL) {
        const struct offset *offset = plan_offset(outcome->migration->plan, parameter);
        if (offset && list_has(offset->groups, group))
            return true;
    }
    return false;
}

/* The diff of a group's edits that no earlier group has shown; with no group, of all that are left. */
static GString *take_diff(const struct review *review, const struct group *group)
{
    GString *diff = g_string_new("");
    FOR_EACH (const struct file_change *, change, review->outcome->migration->changes) {
        g_autoptr(GPtrArray) edits = g_ptr_array_new();
        FOR_EACH (struct edit *, edit, change->before->is_new ? NULL : change->edits)
            if ((!group || (edit->finding && serves_group(review->outcome, edit->finding, group))) &&
                g_hash_table_add(review->shown, edit))
                g_ptr_array_add(edits, edit);
        if (edits->len)
            diff_append(diff, outcome_path(review->outcome, change->before), change->before, edits);
    }
    return diff;
}

static void append_group(const struct review *review, const struct group *group)
{
    g_autoptr(GString) diff = take_diff(review, group);
    if (group->is_migrated && !diff->len)
        return;
    g_string_append_printf(review->out, "\n### %s form:",
                           group->form == FORM_DIRECT ? "Direct"
                           : group->form == FORM_VIEW ? "View"
                                                      : "Guarded");
    FOR_EACH (const struct site *, site, group->sites) {
        g_string_append_c(review->out, ' ');
        append_place(review, outcome_place(review->outcome, site->at));
    }
    g_string_append_c(review->out, '\n');
    if (group->form == FORM_VIEW && group->not_direct && group->not_direct->reason) {
        g_string_append(review->out, "\nNot direct, because ");
        append_prose(review, group->not_direct->reason);
        g_string_append(review->out, ".\n");
    }
    if (diff->len)
        append_diff(review, diff);
}

static void append_other_changes(const struct review *review)
{
    g_autoptr(GString) diff = take_diff(review, NULL);
    if (diff->len) {
        g_string_append(review->out, "\n### Other changes\n");
        append_diff(review, diff);
    }
    unsigned count = 0;
    FOR_EACH (const struct file_change *, change, review->outcome->migration->changes) {
        if (!change->before->is_new)
            continue;
        g_string_append(review->out, count++ ? "- " : "\n### Generated files\n\n- ");
        append_code(review, outcome_path(review->outcome, change->before));
        g_string_append_c(review->out, '\n');
    }
}

void report_markdown(GString *out, const struct outcome *outcome)
{
    const struct review review = {out, outcome, arena_table(outcome->arena)};
    g_string_append_printf(out, "## clmigrate\n\n%s.\n", outcome_summary(outcome));
    if (outcome->migration->changes->len && !outcome->is_written)
        g_string_append(
            out,
            "\nTo make the changes, run `clmigrate` or apply the whole patch. Part of a group breaks the program.\n");
    append_section(&review, "Kept sites");
    append_section(&review, "Other findings");
    append_kernels(&review);
    FOR_EACH (const struct group *, group, outcome->migration->plan->groups)
        if (group->form != FORM_KEPT)
            append_group(&review, group);
    append_other_changes(&review);
    append_section(&review, "Notes");
}
