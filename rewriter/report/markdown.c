/* A summary for the reviewer of a pull request. What needs a decision comes first, then the kernels' signatures, and
 * last the edits that follow from those, which are folded and are the first to be cut. Whatever comes from the user's
 * files is escaped or fenced, so it stays text. */
#include "edit/diff.h"
#include "facts/suppression/suppression.h"
#include "report/entries.h"
#include "report/signature.h"

#include <string.h>

/* GitHub drops a job summary of more than 1 MiB. What comes before the signatures leaves room for them. */
enum { LARGEST_DIFF = 60000, LARGEST_OPENING = 400000, LARGEST_SUMMARY = 950000 };

struct review {
    GString *out;
    const struct outcome *outcome;
    const GPtrArray *entries;
    size_t room; /* the length past which things are left out */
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

static bool has_room(const struct review *review, size_t more)
{
    return review->out->len + more < review->room;
}

static void append_diff(const struct review *review, const GString *diff)
{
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

static void append_places(const struct review *review, const struct report_entry *entry)
{
    append_place(review, entry->message->at);
    FOR_EACH (const struct message *, repeat, entry->repeats) {
        g_string_append(review->out, has_room(review, 0) ? ", " : ", ...");
        if (!has_room(review, 0))
            break;
        append_place(review, repeat->at);
    }
}

static void append_entry(const struct review *review, const struct report_entry *entry)
{
    const struct message *message = entry->message;
    g_string_append(review->out, "- ");
    append_places(review, entry);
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
    if (selector_matches("kept", message->finding->rule->name))
        return "Kept sites";
    return message->finding->level == LEVEL_NOTE ? "Notes" : "Other findings";
}

static void append_section(const struct review *review, const char *title)
{
    unsigned count = 0, left_out = 0;
    FOR_EACH (const struct report_entry *, entry, review->entries) {
        if (g_strcmp0(section_of(entry->message), title) != 0)
            continue;
        if (!count++)
            g_string_append_printf(review->out, "\n### %s\n\n", title);
        if (has_room(review, 0))
            append_entry(review, entry);
        else
            left_out++;
    }
    if (left_out)
        g_string_append_printf(review->out, "- and %u more\n", left_out);
}

/* One line for each form and risk, the origins that may be refused first. */
static void append_sites(const struct review *review)
{
    const struct outcome *outcome = review->outcome;
    const char *heading = "\n### Sites\n\n";
    for (int risk = ORIGIN_ANY; risk >= ORIGIN_ZERO; risk--) {
        for (int form = FORM_KEPT; form >= FORM_DIRECT; form--) {
            unsigned count = 0;
            FOR_EACH (const struct group *, group, outcome->migration->plan->groups) {
                FOR_EACH (const struct site *, site,
                          (int)group->form == form && !group->is_suppressed ? group->sites : NULL) {
                    if (site->is_view || (int)origin_risk(outcome, site) != risk || !has_room(review, 0))
                        continue;
                    if (count++)
                        g_string_append(review->out, ", ");
                    else
                        g_string_append_printf(review->out, "%s- **%s**, and the origin %s: ", heading,
                                               group_form_name(group), origin_risk_text(risk));
                    append_place(review, outcome_place(outcome, site->at));
                    heading = "";
                }
            }
            g_string_append(review->out, count ? "\n" : "");
        }
    }
}

static const struct group *owner_of(const struct edit *edit)
{
    return edit->finding ? edit->finding->group : NULL;
}

/* Of a group's own edits in a file; with no group, of those that belong to none. */
static void add_diff(const struct review *review, const struct file_change *change, const struct group *group,
                     GString *diff)
{
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    FOR_EACH (struct edit *, edit, change->before->is_new ? NULL : change->edits)
        if (owner_of(edit) == group)
            g_ptr_array_add(edits, edit);
    if (edits->len)
        diff_append(diff, outcome_path(review->outcome, change->before), change->before, edits);
}

/* Its sites, and the library calls and types that its handles reach. */
static void append_group(const struct review *review, const struct group *group)
{
    static const char *const titles[] = {"Direct", "View", "Guarded", "Kept"};
    g_autoptr(GString) diff = g_string_new("");
    FOR_EACH (const struct file_change *, change, review->outcome->migration->changes)
        add_diff(review, change, group, diff);
    if (!diff->len || !has_room(review, 0))
        return;
    g_string_append_printf(review->out, "\n### %s form:", titles[group->form]);
    FOR_EACH (const struct site *, site, group->sites) {
        g_string_append_c(review->out, ' ');
        append_place(review, outcome_place(review->outcome, site->at));
    }
    g_string_append_c(review->out, '\n');
    const struct obstacle *why = group->form == FORM_GUARDED ? group->doubts->pdata[0] : group->not_direct;
    if (why && why->reason) {
        g_string_append_printf(review->out, "\nNot %s, because ", group->form == FORM_GUARDED ? "a view" : "direct");
        append_prose(review, why->reason);
        g_string_append(review->out, ".\n");
    }
    if (diff->len <= LARGEST_DIFF)
        append_diff(review, diff);
    else
        g_string_append(review->out, "\nThis diff is too long to show here; it is in the patch.\n");
}

static void append_new_files(const struct review *review)
{
    unsigned count = 0;
    FOR_EACH (const struct file_change *, change, review->outcome->migration->changes) {
        if (!change->before->is_new || !has_room(review, 0))
            continue;
        g_string_append(review->out, count++ ? ", " : "\n### Generated files\n\n");
        append_code(review, outcome_path(review->outcome, change->before));
    }
    g_string_append(review->out, count ? "\n" : "");
}

static void open_fold(const struct review *review, const char *summary)
{
    g_string_append_printf(review->out, "\n<details><summary>%s</summary>\n", summary);
}

/* A line for each file, with the parameters that get offsets. */
static void append_new_offsets(const struct review *review, const GPtrArray *kernels)
{
    const struct outcome *outcome = review->outcome;
    const struct source *file = NULL;
    FOR_EACH (const struct kernel *, kernel, kernels) {
        const struct source *here = outcome_place(outcome, kernel->at).source;
        g_autoptr(GString) names = g_string_new("");
        FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
            if (plan_offset(outcome->migration->plan, parameter) &&
                plan_offset(outcome->migration->plan, parameter)->is_new)
                g_string_append_printf(names, "%s%s", names->len ? ", " : "", parameter->name);
        if (!has_room(review, 0))
            break;
        g_string_append(review->out, here == file ? ", " : "\n- ");
        if (here != file) {
            append_code(review, outcome_path(outcome, file = here));
            g_string_append(review->out, ": ");
        }
        append_code(review, arena_printf(outcome->arena, "%s(%s)", kernel->name, names->str));
    }
    g_string_append_c(review->out, '\n');
}

static void append_kernels(const struct review *review)
{
    const struct outcome *outcome = review->outcome;
    const GPtrArray *kernels = outcome_kernels(outcome);
    if (!kernels->len)
        return;
    g_string_append(review->out, "\n### Kernel signatures\n\nThese parameters get an offset at the end of the list.\n");
    append_new_offsets(review, kernels);
    g_autoptr(GString) diff = g_string_new("");
    unsigned count = 0;
    for (; count < kernels->len && has_room(review, diff->len); count++) {
        const struct kernel *kernel = kernels->pdata[count];
        struct signatures signatures = kernel_signatures(outcome, kernel);
        struct span at = outcome_place(outcome, kernel->at);
        g_string_append_printf(diff, "@@ %s:%u @@\n-%s\n+%s\n",
                               printable(outcome->arena, outcome_path(outcome, at.source)), span_position(at).line,
                               signatures.before, signatures.after);
    }
    open_fold(review, count == kernels->len ? "Before and after" : "Before and after, as far as there is room");
    append_diff(review, diff);
    g_string_append(review->out, "\n</details>\n");
}

static void append_other_changes(const struct review *review)
{
    g_autoptr(GString) shown = g_string_new("");
    unsigned left_out = 0;
    FOR_EACH (const struct file_change *, change, review->outcome->migration->changes) {
        size_t before = shown->len;
        add_diff(review, change, NULL, shown);
        if (shown->len > before && (shown->len - before > LARGEST_DIFF || !has_room(review, shown->len))) {
            g_string_truncate(shown, before);
            left_out++;
        }
    }
    if (shown->len || left_out)
        g_string_append(review->out, "\n### Other changes\n");
    if (shown->len) {
        open_fold(review, "Offsets, twins, vector accesses and barriers");
        append_diff(review, shown);
        g_string_append(review->out, "\n</details>\n");
    }
    if (left_out)
        g_string_append_printf(review->out,
                               "\nThe changes to %u more %s are too long to show here; they are in the patch.\n",
                               left_out, left_out == 1 ? "file" : "files");
}

void report_markdown(GString *out, const struct outcome *outcome)
{
    struct review review = {out, outcome, outcome_entries(outcome, true), out->len + LARGEST_OPENING};
    g_string_append_printf(out, "## clmigrate\n\n%s.\n", outcome_summary(outcome));
    if (outcome->migration->changes->len && !outcome->is_written)
        g_string_append(
            out,
            "\nTo make the changes, run `clmigrate` or apply the whole patch. Part of a group breaks the program.\n");
    append_sites(&review);
    append_section(&review, "Kept sites");
    append_section(&review, "Other findings");
    append_new_files(&review);
    FOR_EACH (const struct group *, group, outcome->migration->plan->groups)
        append_group(&review, group);
    review.room += LARGEST_SUMMARY - LARGEST_OPENING;
    append_kernels(&review);
    append_section(&review, "Notes");
    append_other_changes(&review);
}
