/* Runs the rules over a plan, and turns their findings into changed files. */
#include "driver/stages.h"
#include "edit/continuation.h"
#include "edit/embedding.h"
#include "edit/layout.h"
#include "facts/suppression/suppression.h"
#include "model/path.h"

#include <string.h>

static const char *key_of(struct round *round, const struct finding *finding)
{
    struct span at = finding->at;
    return arena_printf(round->project->arena, "%s %p %u", finding->rule->name, (void *)at.source, at.begin);
}

const char *why_declined(struct round *round, const struct finding *finding)
{
    return g_hash_table_lookup(round->declined, key_of(round, finding));
}

static void decline(struct round *round, const struct finding *finding, struct obstacle obstacle)
{
    struct arena *arena = round->project->arena;
    const char *why = arena_printf(arena, "not fixed: %s%s%s", obstacle.reason, obstacle.advice ? "; " : "",
                                   obstacle.advice ? obstacle.advice : "");
    round->has_failed |= g_hash_table_insert(round->declined, (void *)key_of(round, finding), (void *)why);
}

static bool serves_new_offset(const struct round *round, const struct binding *binding)
{
    FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters)
        if (plan_offset(round->plan, parameter) && plan_offset(round->plan, parameter)->is_new)
            return true;
    return false;
}

/* A repair that fails is only reported: to refuse its group would undo a migration that is in use. */
void refuse_finding(struct round *round, const struct finding *finding, struct obstacle obstacle)
{
    struct plan *plan = round->plan;
    bool is_final = strcmp(obstacle.rule, "kept-path") == 0;
    if (finding->group && !finding->group->is_migrated)
        (is_final ? plan_keep_group : plan_refuse_group)(plan, finding->group, obstacle);
    else if (finding->offset && finding->offset->is_new)
        plan_refuse_offset(plan, finding->offset->parameter, obstacle);
    else if (finding->binding && serves_new_offset(round, finding->binding))
        plan_refuse_duty(plan, finding->binding, obstacle);
    else if (finding->program && plan_adds_views(plan, finding->program))
        plan_refuse_views(plan, finding->program, obstacle);
    if (!plan_is_refused(plan))
        decline(round, finding, obstacle);
}

/* Twins need their header, and a new offset its row in the table, so a program's repairs fail together. */
static void withhold_with(struct round *round, const struct program *program, const char *why)
{
    FOR_EACH (struct finding *, finding, round->findings) {
        if (finding->edits->len && finding->program == program) {
            g_ptr_array_set_size(finding->edits, 0);
            finding->advice = why;
        }
    }
    FOR_EACH (const struct offset *, offset, round->plan->offsets)
        if (offset->is_new && list_has(offset->parameter->kernel->text->programs, program))
            plan_refuse_offset(round->plan, offset->parameter,
                               (struct obstacle){.rule = "kept-uneditable",
                                                 .at = offset->parameter->at,
                                                 .reason = "the program's support headers cannot be brought up to date",
                                                 .advice = why});
}

static void withhold_declined(struct round *round)
{
    FOR_EACH (struct finding *, finding, g_hash_table_size(round->declined) ? round->findings : NULL) {
        const char *why = finding->edits->len || finding->obstacle ? why_declined(round, finding) : NULL;
        if (!why)
            continue;
        g_ptr_array_set_size(finding->edits, 0);
        finding->advice = why;
        finding->is_quiet = false;
        if (finding->program)
            withhold_with(round, finding->program, why);
    }
}

void run_rules(struct round *round)
{
    struct arena *arena = round->project->arena;
    struct pass pass = {round->project, round->plan, arena, NULL, arena_list(arena), arena_text_table(arena)};
    for (const struct rule *const *rule = all_rules; *rule && !plan_is_refused(round->plan); rule++)
        if ((pass.rule = *rule)->apply)
            pass.rule->apply(&pass);

    round->has_failed = false;
    FOR_EACH (struct finding *, finding, pass.findings)
        if (finding->obstacle)
            refuse_finding(round, finding, *finding->obstacle);
    round->findings = arena_list(arena);
    round->suppressed = arena_list(arena);
    FOR_EACH (struct finding *, finding, pass.findings) {
        bool may_be_suppressed =
            stands_alone(finding) || (finding->group && finding->group->form == FORM_KEPT && finding->edits->len == 0);
        bool is_suppressed = may_be_suppressed && finding_is_suppressed(round->project, finding);
        g_ptr_array_add(is_suppressed ? round->suppressed : round->findings, finding);
    }
    withhold_declined(round);
}

static void refuse_edit(struct round *round, const struct edit *edit, const char *rule, const char *reason,
                        const char *advice)
{
    if (edit && edit->finding)
        refuse_finding(round, edit->finding,
                       (struct obstacle){.rule = rule,
                                         .at = edit->span.source ? edit->span : edit->finding->at,
                                         .reason = reason,
                                         .advice = advice});
}

/* A twin for a call that is being deleted or written anew is not needed; the next round gives it if it is. */
static bool is_superseded(const struct edit *edit, const GPtrArray *edits)
{
    FOR_EACH (const struct edit *, other, edit->finding && edit->finding->program ? edits : NULL)
        if (other->finding && !other->finding->program && span_contains(other->span, edit->span) &&
            other->span.begin < edit->span.end && edit->span.begin < other->span.end)
            return true;
    return false;
}

static void settle_edits(struct round *round, GPtrArray *edits)
{
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new();
    for (unsigned i = edits->len; i-- > 0;)
        if (is_superseded(edits->pdata[i], edits))
            g_ptr_array_remove_index(edits, i);
    edits_settle(edits, conflicts);
    for (unsigned i = 0; i < conflicts->len; i += 2) {
        const struct edit *first = conflicts->pdata[i], *second = conflicts->pdata[i + 1];
        /* A fix that stands alone gives way, as the next round can make it on the new text. */
        bool first_yields = first->finding && (stands_alone(first->finding) ||
                                               (first->finding->group && first->finding->group->form == FORM_DIRECT &&
                                                !(second->finding && stands_alone(second->finding))));
        refuse_edit(round, first_yields ? first : second, "kept-uneditable",
                    "two uses of the same text need different edits", "write the macro or template out for this use");
    }
}

struct ledger {
    GHashTable *edits; /* source -> edits */
    GPtrArray *sources;
};

static void enter_edit(struct round *round, struct ledger *ledger, const struct edit *edit)
{
    struct arena *arena = round->project->arena;
    if (!edit->span.source) {
        refuse_edit(round, edit, "kept-uneditable", "the code to change is put together by macros", "write it out");
        return;
    }
    GPtrArray *edits = table_list(arena, ledger->edits, edit->span.source);
    if (edits->len == 0)
        g_ptr_array_add(ledger->sources, edit->span.source);
    struct edit *copy = ARENA_NEW(arena, struct edit);
    *copy = *edit;
    g_ptr_array_add(edits, copy);
}

static void translate_embedded(struct round *round, struct ledger *ledger, struct source *text)
{
    GPtrArray *edits = g_hash_table_lookup(ledger->edits, text), *real = arena_list(round->project->arena);
    struct edit *failed = NULL;
    const char *advice;
    settle_edits(round, edits);
    const char *why = embedding_translate(round->project->arena, text, edits, real, &failed, &advice);
    if (why)
        refuse_edit(round, failed ? failed : edits->pdata[0], "kept-uneditable", why, advice);
    FOR_EACH (const struct edit *, edit, why ? NULL : real)
        enter_edit(round, ledger, edit);
}

static void refuse_path(struct round *round, const struct source *source, const GPtrArray *edits)
{
    struct arena *arena = round->project->arena;
    const struct settings *settings = round->project->settings;
    struct write_bar bar = settings_write_bar(settings, source->path);
    const char *reason = arena_printf(arena, "it needs an edit in %s, which %s", source->name, bar.reason);
    const char *advice = bar.advice ? bar.advice
                         : path_is_within(settings->root, source->path)
                             ? arena_printf(arena, "add %s to the paths", source->name)
                             : "run on a folder that holds that file too";
    FOR_EACH (const struct edit *, edit, edits)
        refuse_edit(round, edit, "kept-path", reason, advice);
}

static void add_change(struct round *round, struct source *source, GPtrArray *edits)
{
    struct project *project = round->project;
    if (!settings_may_write(project->settings, source->path)) {
        refuse_path(round, source, edits);
        return;
    }
    settle_edits(round, edits);
    edits_continue_macros(project->arena, source, edits);
    layout_tidy(source, edits);
    g_autoptr(GString) bytes = edits_splice(source, edits);
    if (bytes->len == source->size && memcmp(bytes->str, source->bytes, bytes->len) == 0)
        return;
    struct file_change *change = ARENA_NEW(project->arena, struct file_change);
    *change = (struct file_change){
        source, source_new(project->arena, source->path, source->name, bytes->str, bytes->len), edits, NULL};
    g_ptr_array_add(round->changes, change);
}

void splice_findings(struct round *round)
{
    struct arena *arena = round->project->arena;
    struct ledger ledger = {arena_table(arena), arena_list(arena)};
    round->changes = arena_list(arena);
    FOR_EACH (const struct finding *, finding, round->findings)
        FOR_EACH (const struct edit *, edit, finding->edits)
            enter_edit(round, &ledger, edit);
    FOR_EACH (struct source *, source, ledger.sources)
        if (source->embedding)
            translate_embedded(round, &ledger, source);
    FOR_EACH (struct source *, source, ledger.sources)
        if (!source->embedding)
            add_change(round, source, g_hash_table_lookup(ledger.edits, source));
}
