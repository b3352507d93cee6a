/* Derives the offsets, duties and view programs from the groups' forms. */
#include "facts/link/link.h"
#include "plan/state.h"
#include "proofs/gate/gate.h"
#include "proofs/offsets/pairing.h"

/* A copy that lacks what the others have, or a parameter that the configuration names. */
static bool needs_offset_anyway(const struct plan *plan, const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct kernel_parameter *, tied, parameter->tied)
        if (tied->partner)
            return true;
    return offset_is_forced(plan->project->settings, parameter);
}

static void derive_offsets(struct plan *plan)
{
    struct arena *arena = plan->project->arena;
    GHashTable *reached = arena_table(arena);
    plan->offsets = arena_list(arena);
    plan->state->offsets = arena_table(arena);
    FOR_EACH (struct group *, group, plan->groups)
        FOR_EACH (const struct kernel_parameter *, parameter, group->form == FORM_KEPT ? NULL : group->parameters)
            g_ptr_array_add(table_list(arena, reached, parameter), group);
    FOR_EACH (const struct kernel *, kernel, plan->project->kernels) {
        int next_slot = (int)kernel->parameters->len;
        for (int is_new = 0; is_new < 2; is_new++) {
            FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters) {
                if (parameter->kind != PARAMETER_GLOBAL || is_new != !parameter->partner)
                    continue;
                bool is_asked = is_new && needs_offset_anyway(plan, parameter);
                if (is_asked)
                    ask_gate(plan, parameter);
                const GPtrArray *refused = g_hash_table_lookup(plan->state->no_offset, parameter);
                list_merge(plan->shortfalls, is_asked ? refused : NULL);
                if (refused || (is_new && !is_asked && !g_hash_table_contains(reached, parameter)))
                    continue;
                struct offset *offset = ARENA_NEW(arena, struct offset);
                *offset = (struct offset){parameter, is_new ? next_slot++ : parameter->partner->index, is_new,
                                          table_list(arena, reached, parameter)};
                g_ptr_array_add(plan->offsets, offset);
                g_hash_table_insert(plan->state->offsets, parameter, offset);
                if (is_new)
                    refuse_parameter(plan, parameter,
                                     gate_lack_of_room(plan->project, kernel, next_slot - kernel->parameters->len));
            }
        }
    }
}

static bool has_offset(const struct plan *plan, const struct binding *binding, bool only_new)
{
    FOR_EACH (const struct kernel_parameter *, parameter,
              binding->may_be_memory || binding->is_exact ? binding->parameters : NULL) {
        const struct offset *offset = plan_offset(plan, parameter);
        if (offset && (offset->is_new || !only_new))
            return true;
    }
    return false;
}

static bool needs_twin(const struct plan *plan, const struct binding *binding)
{
    return has_offset(plan, binding, false) &&
           (g_hash_table_contains(plan->state->not_direct, binding) ||
            (has_offset(plan, binding, true) && gate_need_of_twin(plan->project, binding)));
}

static struct obstacle *views_refused(struct plan *plan, const struct binding *binding)
{
    struct obstacle *why = g_hash_table_lookup(plan->state->no_duty, binding);
    FOR_EACH (const struct program *, program, binding->call->unit->programs)
        why = why ? why : g_hash_table_lookup(plan->state->no_views, program);
    if (why || plan->project->settings->form != CHOOSE_DIRECT ||
        lists_meet(binding->call->unit->programs, plan->state->migrated_programs))
        return why;
    const struct obstacle *not_direct = g_hash_table_lookup(plan->state->not_direct, binding);
    return obstacle_new(plan->project->arena, "kept-form", node_place(binding->call), "run without --form=direct", "%s",
                        not_direct ? not_direct->reason : gate_need_of_twin(plan->project, binding));
}

/* A setter that needs a twin makes its program a view program, or else costs its parameters their new offsets. */
static void serve_setter(struct plan *plan, const struct binding *binding, GHashTable *chosen)
{
    struct obstacle *refused = views_refused(plan, binding);
    FOR_EACH (const struct kernel_parameter *, parameter, refused ? binding->parameters : NULL) {
        if (parameter->kind == PARAMETER_GLOBAL && parameter->partner)
            list_add_once(plan->shortfalls, g_hash_table_lookup(plan->state->not_direct, binding)
                                                ? g_hash_table_lookup(plan->state->not_direct, binding)
                                                : refused);
        else if (plan_offset(plan, parameter))
            refuse_parameter(plan, parameter, refused);
    }
    FOR_EACH (struct program *, program, refused ? NULL : programs_served(binding->frame, binding->call))
        g_hash_table_add(chosen, program);
}

static void derive_view_programs(struct plan *plan)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct group *, group, plan->groups)
        FOR_EACH (struct program *, program, group_has_views(group) ? group->programs : NULL)
            g_hash_table_add(chosen, program);
    FOR_EACH (const struct binding *, binding, plan->project->bindings)
        if (needs_twin(plan, binding))
            serve_setter(plan, binding, chosen);
    plan->view_programs = arena_list(plan->project->arena);
    FOR_EACH (struct program *, program, plan->project->programs)
        if (g_hash_table_contains(chosen, program) || list_has(plan->state->migrated_programs, program))
            g_ptr_array_add(plan->view_programs, program);
    plan->guarded_programs = arena_list(plan->project->arena);
    FOR_EACH (const struct group *, group, plan->groups)
        if (group->form == FORM_GUARDED)
            list_merge(plan->guarded_programs, group->programs);
}

void derive_plan(struct plan *plan)
{
    do {
        plan->state->has_news = false;
        plan->shortfalls = arena_list(plan->project->arena);
        settle_forms(plan);
        derive_offsets(plan);
        derive_view_programs(plan);
    } while (plan->state->has_news);
}

/* Shared code may hold twins for another program's sake, so a program counts by the calls that are its own. */
static GPtrArray *programs_with_twins(struct project *project)
{
    GPtrArray *programs = arena_list(project->arena), *shared = arena_list(project->arena);
    FOR_EACH (const struct node *, call, link_known_calls(project))
        if (call_is_twin(call))
            list_merge(call->unit->programs->len == 1 ? programs : shared, call->unit->programs);
    return programs->len ? programs : shared;
}

struct plan *plan_groups(struct project *project)
{
    struct arena *arena = project->arena;
    struct plan *plan = ARENA_NEW(arena, struct plan);
    plan->project = project;
    plan->groups = gather_groups(project);
    plan->state = ARENA_NEW(arena, struct plan_state);
    *plan->state = (struct plan_state){
        .no_offset = arena_table(arena),
        .no_views = arena_table(arena),
        .not_direct = arena_table(arena),
        .no_duty = arena_table(arena),
        .refusals = arena_list(arena),
        .duty_refusals = arena_list(arena),
        .compared = arena_table(arena),
        .groups = arena_table(arena),
        .migrated_programs = programs_with_twins(project),
    };
    FOR_EACH (struct group *, group, plan->groups)
        start_group(plan, group);
    derive_plan(plan);
    return plan;
}

struct offset *plan_offset(const struct plan *plan, const struct kernel_parameter *parameter)
{
    return g_hash_table_lookup(plan->state->offsets, parameter);
}

int plan_argument_count(const struct plan *plan, const struct kernel *kernel)
{
    int count = (int)kernel->parameters->len;
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
        count += plan_offset(plan, parameter) && plan_offset(plan, parameter)->is_new;
    return count;
}

struct group *plan_group_of(const struct plan *plan, const struct site *site)
{
    return g_hash_table_lookup(plan->state->groups, site);
}

enum duty plan_duty(const struct plan *plan, const struct binding *binding)
{
    if (!has_offset(plan, binding, false))
        return DUTY_NONE;
    const struct group *group = g_hash_table_lookup(plan->state->groups, binding);
    bool has_views = lists_meet(binding->call->unit->programs, plan->view_programs);
    if (group && group->form != FORM_KEPT)
        return group_has_views(group) ? DUTY_TWIN : DUTY_DIRECT;
    if (call_is_twin(binding->call))
        return DUTY_TWIN;
    if (needs_twin(plan, binding))
        return has_views && !g_hash_table_contains(plan->state->no_duty, binding) ? DUTY_TWIN : DUTY_NONE;
    if (has_views)
        return pairing_of(plan->project, binding) >= PAIRING_KEPT ? DUTY_DIRECT : DUTY_TWIN;
    /* A generic launcher of a kernel that has its offsets already is given them like any other argument. */
    bool is_generic =
        !binding->is_exact && !has_offset(plan, binding, true) && pairing_of(plan->project, binding) >= PAIRING_KEPT;
    return is_generic ? DUTY_NONE : DUTY_DIRECT;
}

bool plan_adds_views(const struct plan *plan, const struct program *program)
{
    FOR_EACH (const struct group *, group, plan->groups)
        if (group_has_views(group) && !group->is_migrated && list_has(group->programs, program))
            return true;
    return !list_has(plan->state->migrated_programs, program);
}
