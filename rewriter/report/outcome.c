/* What all formats need of a migration: places in real files, an order, a count, and the patch. */
#include "report/report.h"

#include "edit/diff.h"
#include "edit/embedding.h"
#include "facts/suppression/suppression.h"
#include "model/file_name.h"
#include "model/path.h"
#include "proofs/alignment/alignment.h"
#include "proofs/alignment/multiple.h"

#include <string.h>

struct span outcome_place(const struct outcome *outcome, struct span span)
{
    if (!span.source)
        return span;
    span = embedding_locate(span);
    FOR_EACH (const struct file_change *, change, outcome->is_written ? outcome->migration->changes : NULL) {
        if (change->before->path != span.source->path)
            continue;
        uint32_t begin = change_shift(change, span.begin), end = change_shift(change, span.end);
        return (struct span){change->after, begin, MAX(begin, end)};
    }
    return span;
}

static struct message *message_new(const struct outcome *outcome, const struct finding *finding)
{
    struct message *message = ARENA_NEW(outcome->arena, struct message);
    message->finding = finding;
    message->at = outcome_place(outcome, finding->at);
    message->is_fixed = finding->edits && finding->edits->len;
    message->chain = arena_list(outcome->arena);
    FOR_EACH (const struct step *, step, finding->chain)
        chain_add(outcome->arena, message->chain, outcome_place(outcome, step->at), step->text);
    return message;
}

static bool is_given(const struct settings *settings, struct span span)
{
    return span.source && settings_may_write(settings, embedding_locate(span).source->path);
}

static bool has_given_part(const struct settings *settings, const struct group *group)
{
    bool has_part = false;
    FOR_EACH (const struct site *, site, group->sites)
        has_part |= is_given(settings, site->at);
    FOR_EACH (const struct binding *, binding, group->bindings)
        has_part |= is_given(settings, binding->call->expansion);
    FOR_EACH (const struct kernel_parameter *, parameter, group->parameters)
        has_part |= is_given(settings, parameter->at);
    return has_part;
}

/* Whoever asks about one folder is not told of the rest of the project, unless that is broken or bears on the folder.
 */
static bool concerns_given_paths(const struct settings *settings, const struct finding *finding)
{
    bool concerns = !finding->at.source || is_given(settings, finding->at) || finding->level == LEVEL_ERROR ||
                    finding->offset || finding->binding || finding->program ||
                    selector_matches("input-unreadable", finding->rule->name) ||
                    (finding->group && has_given_part(settings, finding->group));
    FOR_EACH (const struct step *, step, finding->chain)
        concerns |= is_given(settings, step->at);
    return concerns;
}

static int compare_places(const void *a, const void *b)
{
    return span_compare((*(struct message *const *)a)->at, (*(struct message *const *)b)->at);
}

/* `git apply` takes paths from the top of the work tree, wherever it is run. */
static const char *base_folder(struct arena *arena, const struct settings *settings)
{
    const char *working = path_resolve(arena, NULL, ".");
    if (settings->repository)
        return settings->repository;
    return path_is_within(working, settings->root) ? working : settings->root;
}

struct outcome *outcome_new(struct arena *arena, const struct migration *migration, bool is_written)
{
    const struct settings *settings = migration->project->settings;
    struct outcome *outcome = ARENA_NEW(arena, struct outcome);
    *outcome =
        (struct outcome){arena, settings, migration, arena_list(arena), base_folder(arena, settings), is_written, 0, 0};
    FOR_EACH (const struct finding *, finding, migration->findings) {
        if (!concerns_given_paths(settings, finding)) {
            outcome->elsewhere += finding->level != LEVEL_NOTE;
            continue;
        }
        struct message *message = message_new(outcome, finding);
        outcome->remaining += !message->is_fixed && finding->level != LEVEL_NOTE;
        g_ptr_array_add(outcome->messages, message);
    }
    g_ptr_array_sort(outcome->messages, compare_places);
    return outcome;
}

static int urgency(const struct message *message)
{
    if (message->finding->level == LEVEL_NOTE)
        return 3;
    if (message->is_fixed)
        return 2;
    return selector_matches("kept", message->finding->rule->name) ? 0 : 1;
}

static int compare_urgency(const void *a, const void *b)
{
    return urgency(*(struct message *const *)a) - urgency(*(struct message *const *)b);
}

GPtrArray *outcome_by_urgency(const struct outcome *outcome)
{
    GPtrArray *messages = arena_list(outcome->arena);
    g_ptr_array_extend(messages, outcome->messages, NULL, NULL);
    g_ptr_array_sort(messages, compare_urgency);
    return messages;
}

const char *outcome_path(const struct outcome *outcome, const struct source *source)
{
    return source ? arena_adopt(outcome->arena, path_relative(outcome->base, source->path), g_free) : "";
}

static const char *counted(struct arena *arena, unsigned count, const char *noun)
{
    return arena_printf(arena, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

const char *outcome_summary(const struct outcome *outcome)
{
    const struct migration *migration = outcome->migration;
    struct arena *arena = outcome->arena;
    const char *elsewhere =
        outcome->elsewhere ? arena_printf(arena, ", and %u outside the given paths", outcome->elsewhere) : "";
    const char *guarded =
        migration->sites_guarded ? arena_printf(arena, " (%u guarded)", migration->sites_guarded) : "";
    return arena_printf(
        arena, "%s %s%s, %u kept, %u suppressed; %s %s; %s left%s", counted(arena, migration->sites_migrated, "site"),
        outcome->is_written ? "migrated" : "to migrate", guarded, migration->sites_kept, migration->sites_suppressed,
        counted(arena, migration->changes->len, "file"), outcome->is_written ? "changed" : "to change",
        counted(arena, outcome->remaining, "finding"), elsewhere);
}

GPtrArray *outcome_kernels(const struct outcome *outcome)
{
    GPtrArray *kernels = arena_list(outcome->arena);
    FOR_EACH (const struct offset *, offset, outcome->migration->plan->offsets)
        if (offset->is_new && (!kernels->len || kernels->pdata[kernels->len - 1] != offset->parameter->kernel))
            g_ptr_array_add(kernels, offset->parameter->kernel);
    return kernels;
}

enum origin_risk origin_risk(const struct outcome *outcome, const struct site *site)
{
    struct project *project = outcome->migration->project;
    if (!site->calls->len || !surely(origin_suits_driver(project, site)))
        return ORIGIN_ANY;
    return origin_alignment(project, site) == FULLY_ALIGNED ? ORIGIN_ZERO : ORIGIN_ALIGNED;
}

const char *origin_risk_text(enum origin_risk risk)
{
    static const char *const texts[] = {"is 0", "is proven aligned", "may be refused"};
    return texts[risk];
}

const struct site *site_of_finding(const struct finding *finding)
{
    FOR_EACH (const struct site *, site, finding->group ? finding->group->sites : NULL)
        if (site->at.source == finding->at.source && site->at.begin == finding->at.begin)
            return site;
    return NULL;
}

const char *level_name(enum level level)
{
    static const char *const names[] = {[LEVEL_NOTE] = "note", [LEVEL_WARNING] = "warning", [LEVEL_ERROR] = "error"};
    return names[level];
}

const char *group_form_name(const struct group *group)
{
    static const char *const names[] = {
        [FORM_DIRECT] = "direct", [FORM_VIEW] = "view", [FORM_GUARDED] = "guarded", [FORM_KEPT] = "kept"};
    return group->is_suppressed ? "suppressed" : names[group->form];
}

static void append_coloured_patch(GString *out, const GString *patch)
{
    bool in_heading = false;
    for (const char *line = patch->str, *end; line < patch->str + patch->len; line = end + 1) {
        end = memchr(line, '\n', patch->str + patch->len - line);
        in_heading = *line == 'd' || (in_heading && *line != '@');
        const char *colour = in_heading ? "1" : *line == '@' ? "36" : *line == '+' ? "32" : *line == '-' ? "31" : "0";
        g_string_append_printf(out, "\033[%sm", colour);
        g_string_append(g_string_append_len(out, line, end - line), "\033[0m\n");
    }
}

void report_patch(GString *out, const struct outcome *outcome, bool has_colour)
{
    g_autoptr(GString) patch = g_string_new("");
    FOR_EACH (const struct file_change *, change, outcome->migration->changes)
        diff_append(patch, outcome_path(outcome, change->before), change->before, change->edits);
    if (has_colour)
        append_coloured_patch(out, patch);
    else
        g_string_append_len(out, patch->str, patch->len);
}
