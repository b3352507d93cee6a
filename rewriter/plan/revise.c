#include "plan/revise.h"

#include "plan/state.h"

struct refusal {
    struct group *group;
    struct obstacle *obstacle;
    enum form next;
};

static void add_refusal(struct plan *plan, struct group *group, enum form next, struct obstacle obstacle)
{
    struct refusal *refusal = ARENA_NEW(plan->project->arena, struct refusal);
    *refusal = (struct refusal){group, obstacle_copy(plan->project->arena, obstacle), next};
    if (group->form < next)
        g_ptr_array_add(plan->state->refusals, refusal);
}

void plan_refuse_group(struct plan *plan, struct group *group, struct obstacle obstacle)
{
    add_refusal(plan, group, group->form == FORM_DIRECT ? FORM_VIEW : FORM_KEPT, obstacle);
}

void plan_keep_group(struct plan *plan, struct group *group, struct obstacle obstacle)
{
    add_refusal(plan, group, FORM_KEPT, obstacle);
}

void plan_refuse_offset(struct plan *plan, const struct kernel_parameter *parameter, struct obstacle obstacle)
{
    refuse_parameter(plan, parameter, obstacle_copy(plan->project->arena, obstacle));
}

struct duty_refusal {
    const struct binding *binding;
    struct obstacle *obstacle;
    GHashTable *table;
};

void plan_refuse_duty(struct plan *plan, const struct binding *binding, struct obstacle obstacle)
{
    struct group *group = g_hash_table_lookup(plan->state->groups, binding);
    if (group && group->form == FORM_DIRECT) {
        plan_refuse_group(plan, group, obstacle);
        return;
    }
    struct duty_refusal *refusal = ARENA_NEW(plan->project->arena, struct duty_refusal);
    *refusal =
        (struct duty_refusal){binding, obstacle_copy(plan->project->arena, obstacle),
                              plan_duty(plan, binding) == DUTY_TWIN ? plan->state->no_duty : plan->state->not_direct};
    if (!g_hash_table_contains(refusal->table, binding))
        g_ptr_array_add(plan->state->duty_refusals, refusal);
}

void plan_refuse_views(struct plan *plan, const struct program *program, struct obstacle obstacle)
{
    if (!g_hash_table_contains(plan->state->no_views, program)) {
        g_hash_table_insert(plan->state->no_views, (void *)program, obstacle_copy(plan->project->arena, obstacle));
        plan->state->has_news = true;
    }
}

bool plan_is_refused(const struct plan *plan)
{
    return plan->state->has_news || plan->state->refusals->len || plan->state->duty_refusals->len;
}

bool plan_revise(struct plan *plan)
{
    struct plan_state *state = plan->state;
    if (!plan_is_refused(plan))
        return false;
    FOR_EACH (const struct refusal *, refusal, state->refusals)
        drop_group(plan, refusal->group, refusal->next, refusal->obstacle);
    /* What was asked of the other setters depends on the groups, so they are asked again once those have settled. */
    FOR_EACH (const struct duty_refusal *, refusal, state->refusals->len ? NULL : state->duty_refusals) {
        g_hash_table_insert(refusal->table, (void *)refusal->binding, refusal->obstacle);
        if (!g_hash_table_contains(state->not_direct, refusal->binding))
            g_hash_table_insert(state->not_direct, (void *)refusal->binding, refusal->obstacle);
    }
    g_ptr_array_set_size(state->refusals, 0);
    g_ptr_array_set_size(state->duty_refusals, 0);
    derive_plan(plan);
    return true;
}
