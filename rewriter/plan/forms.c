/* Gives each group the first form that nothing rules out. */
#include "facts/suppression/suppression.h"
#include "plan/obstacles.h"
#include "plan/state.h"
#include "proofs/direct/direct.h"
#include "proofs/gate/gate.h"

static void explain_drop(const struct plan *plan, const struct group *group, enum form next,
                         const struct obstacle *obstacle)
{
    static const char *const lost[] = {[FORM_VIEW] = "direct", [FORM_GUARDED] = "a view", [FORM_KEPT] = "migrated"};
    struct span at = (obstacle->site ? obstacle->site : (struct site *)group->sites->pdata[0])->at;
    project_explain(plan->project, "%s:%u: not %s: %s", at.source->name, span_position(at).line, lost[next],
                    obstacle->reason);
}

/* With --form=direct, whatever rules that form out keeps the group. */
static struct obstacle *why_form_is_barred(const struct plan *plan, const struct group *group,
                                           struct obstacle *obstacle)
{
    if (plan->project->settings->form != CHOOSE_DIRECT || group->is_migrated)
        return why_no_views(plan->project, group);
    if (group->form == FORM_GUARDED)
        return obstacle;
    struct obstacle *asked = obstacle_copy(plan->project->arena, *obstacle);
    asked->rule = "kept-form";
    asked->advice = "run without --form=direct";
    return asked;
}

void drop_group(struct plan *plan, struct group *group, enum form next, struct obstacle *obstacle)
{
    /* A run never takes away an origin that worked. */
    next = group->is_migrated ? MIN(next, FORM_GUARDED) : next;
    void **listed = obstacle ? project_memo(plan->project, (struct memo_key){&group->doubts, obstacle, NULL, 0}) : NULL;
    if (listed && !*listed && next >= FORM_GUARDED)
        g_ptr_array_add(group->doubts, *listed = obstacle);
    if (!obstacle || group->form >= next)
        return;
    explain_drop(plan, group, next, obstacle);
    bool was_direct = group->form == FORM_DIRECT;
    group->not_direct = was_direct ? obstacle : group->not_direct;
    group->form = next;
    group->obstacle = next == FORM_KEPT ? obstacle : NULL;
    plan->state->has_news = true;
    if (was_direct && next != FORM_KEPT)
        drop_group(plan, group, FORM_KEPT, why_form_is_barred(plan, group, obstacle));
}

void refuse_parameter(struct plan *plan, const struct kernel_parameter *parameter, struct obstacle *obstacle)
{
    if (!obstacle || parameter->partner)
        return;
    plan->state->has_news |= !g_hash_table_contains(plan->state->no_offset, parameter);
    if (list_add_once(table_list(plan->project->arena, plan->state->no_offset, parameter), obstacle))
        FOR_EACH (const struct kernel_parameter *, tied, parameter->tied)
            refuse_parameter(plan, tied, obstacle);
}

void ask_gate(struct plan *plan, const struct kernel_parameter *parameter)
{
    FOR_EACH (struct obstacle *, obstacle, parameter->partner ? NULL : gate_obstacles(plan->project, parameter))
        refuse_parameter(plan, parameter, obstacle);
}

static void follow_choice(struct plan *plan, struct group *group)
{
    enum form_choice choice = plan->project->settings->form;
    FOR_EACH (const struct site *, site, group->sites)
        choice = site->is_guarded ? CHOOSE_GUARDED : choice;
    if (choice == CHOOSE_VIEW || choice == CHOOSE_GUARDED)
        drop_group(plan, group, choice == CHOOSE_VIEW ? FORM_VIEW : FORM_GUARDED,
                   obstacle_new(plan->project->arena, "kept-form", (struct span){0}, NULL, "the %s form is asked for",
                                choice == CHOOSE_VIEW ? "view" : "guarded"));
}

void start_group(struct plan *plan, struct group *group)
{
    struct project *project = plan->project;
    FOR_EACH (struct site *, site, group->sites) {
        g_hash_table_insert(plan->state->groups, site, group);
        group->is_suppressed |= !site->is_view && site_is_suppressed(project, site);
    }
    FOR_EACH (struct binding *, binding, group->bindings)
        g_hash_table_insert(plan->state->groups, binding, group);
    if (group->is_suppressed) {
        group->form = FORM_KEPT;
        return;
    }
    /* The gravest come first, since the first gives a kept site its rule. */
    g_autoptr(GArray) objections = hear_objections(project, group);
    for (enum form form = FORM_KEPT; form > FORM_DIRECT; form--)
        for (unsigned i = 0; i < objections->len; i++)
            if (g_array_index(objections, struct objection, i).first_form == form)
                drop_group(plan, group, form, g_array_index(objections, struct objection, i).obstacle);
    follow_choice(plan, group);
    struct obstacle *unproven = group->form == FORM_DIRECT ? prove_direct(project, group) : NULL;
    drop_group(plan, group, unproven && !g_str_equal(unproven->rule, "kept-form") ? FORM_KEPT : FORM_VIEW, unproven);
    FOR_EACH (const struct kernel_parameter *, parameter, group->parameters)
        ask_gate(plan, parameter);
}

/* The obstacles of a binding's first refused parameter, and whether every candidate is refused. */
static const GPtrArray *refusals_of(const struct plan *plan, const struct binding *binding, bool *is_total)
{
    const GPtrArray *found = NULL;
    *is_total = true;
    FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters) {
        const GPtrArray *obstacles = g_hash_table_lookup(plan->state->no_offset, parameter);
        found = found ? found : obstacles;
        *is_total &= obstacles || parameter->kind != PARAMETER_GLOBAL || binding->is_exact;
    }
    return found;
}

/* A kernel that gets no offset takes a real sub-buffer. Where it is one candidate of several, a view's twin sees to
 * that, and a guarded site lists it among its doubts. */
static void apply_refusals(struct plan *plan, struct group *group, const struct site *site, struct binding *binding)
{
    bool is_total;
    const GPtrArray *obstacles = refusals_of(plan, binding, &is_total);
    if (obstacles && !is_total)
        drop_group(plan, group, group->form == FORM_GUARDED ? FORM_GUARDED : FORM_VIEW, obstacles->pdata[0]);
    FOR_EACH (struct obstacle *, obstacle, is_total && group->is_migrated ? obstacles : NULL)
        list_add_once(plan->shortfalls, obstacle);
    void **is_served =
        obstacles && is_total ? project_memo(plan->project, (struct memo_key){plan, site, binding, 0}) : NULL;
    FOR_EACH (const struct obstacle *, obstacle, is_served && !*is_served ? obstacles : NULL) {
        struct real_use *use = *is_served = ARENA_NEW(plan->project->arena, struct real_use);
        *use = (struct real_use){
            {binding->argument, binding->frame}, NULL, obstacle_copy(plan->project->arena, *obstacle)};
        use->why->site = site;
        g_ptr_array_add(group->real_uses, use);
        if (!group->is_migrated)
            drop_group(plan, group, FORM_GUARDED, use->why);
    }
}

static void settle_group(struct plan *plan, struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (struct binding *, binding, site->bindings)
            apply_refusals(plan, group, site, binding);
    FOR_EACH (const struct program *, program, group_has_views(group) && !group->is_migrated ? group->programs : NULL)
        drop_group(plan, group, FORM_KEPT, g_hash_table_lookup(plan->state->no_views, program));
    if (group->form == FORM_GUARDED && !group->is_migrated && !guarded_form_gains(plan, group))
        drop_group(plan, group, FORM_KEPT, why_no_gain(plan, group));
}

static void tell_siblings(struct plan *plan, struct group *real)
{
    if (real->form < FORM_GUARDED ||
        GPOINTER_TO_INT(g_hash_table_lookup(plan->state->compared, real)) == (int)real->form)
        return;
    g_hash_table_insert(plan->state->compared, real, GINT_TO_POINTER(real->form));
    FOR_EACH (struct group *, group, plan->groups) {
        if (real->form == FORM_KEPT && group->form != FORM_KEPT && !group->is_migrated)
            drop_group(plan, group, FORM_KEPT, fails_with_kept(plan->project, group, real));
        if (group->form < FORM_GUARDED)
            drop_group(plan, group, FORM_GUARDED, overlaps_real_slice(plan->project, group, real));
    }
}

void settle_forms(struct plan *plan)
{
    FOR_EACH (struct group *, group, plan->groups)
        if (!group->is_suppressed)
            settle_group(plan, group);
    FOR_EACH (struct group *, group, plan->groups)
        tell_siblings(plan, group);
}
