/* Settles each group's form, and derives the offsets, duties and view programs from the forms. Refusals only ever add
 * to the state, so planning again always ends. */
#include "facts/link/link.h"
#include "facts/suppression/suppression.h"
#include "plan/obstacles.h"
#include "proofs/gate/damage.h"
#include "proofs/gate/gate.h"

struct refusal {
    struct group *group;
    struct obstacle *obstacle;
    enum form next;
};

struct plan_state {
    GHashTable *no_offset;  /* parameter -> obstacle */
    GHashTable *no_views;   /* program -> obstacle */
    GHashTable *not_direct; /* binding -> obstacle: its duty has passed to a twin */
    GHashTable *no_duty;    /* binding -> obstacle */
    GPtrArray *refusals;    /* of groups, not yet in effect */
    GPtrArray *duty_refusals;
    bool has_news;

    /* Facts, found once. */
    struct pairing *pairing;
    GHashTable *compared; /* kept groups whose siblings are settled */
    GHashTable *groups;   /* site or binding -> group */
    GPtrArray *migrated_programs;

    GHashTable *offsets; /* parameter -> offset */
};

static void drop_group(struct plan *plan, struct group *group, enum form next, struct obstacle *obstacle)
{
    if (!obstacle || group->form >= next)
        return;
    struct span at = ((struct site *)group->sites->pdata[0])->at;
    project_explain(plan->project, "%s:%u: not %s: %s", at.source->name, span_position(at).line,
                    next == FORM_VIEW      ? "direct"
                    : next == FORM_GUARDED ? "a view"
                                           : "migrated",
                    obstacle->reason);
    if (group->form == FORM_DIRECT)
        group->not_direct = obstacle;
    group->form = next;
    if (next == FORM_GUARDED)
        g_ptr_array_add(group->doubts, obstacle);
    group->obstacle = next == FORM_KEPT ? obstacle : NULL;
    if (next == FORM_VIEW && plan->project->settings->form == CHOOSE_DIRECT && !group->is_migrated) {
        struct obstacle *asked = obstacle_copy(plan->project->arena, *obstacle);
        asked->rule = "kept-form";
        asked->advice = "run without --form=direct";
        drop_group(plan, group, FORM_KEPT, asked);
    } else if (next == FORM_VIEW) {
        drop_group(plan, group, FORM_KEPT, blocks_view_form(plan->project, plan->state->pairing, group));
    }
}

static void refuse_parameter(struct plan *plan, const struct kernel_parameter *parameter, struct obstacle *obstacle)
{
    GHashTable *refused = plan->state->no_offset;
    if (!obstacle || parameter->partner || g_hash_table_contains(refused, parameter))
        return;
    g_hash_table_insert(refused, (void *)parameter, obstacle);
    plan->state->has_news = true;
    FOR_EACH (const struct kernel_parameter *, tied, parameter->tied)
        refuse_parameter(plan, tied, obstacle);
}

static void ask_gate(struct plan *plan, const struct kernel_parameter *parameter)
{
    FOR_EACH (struct obstacle *, obstacle, parameter->partner ? NULL : gate_obstacles(plan->project, parameter))
        refuse_parameter(plan, parameter, obstacle);
}

static void start_group(struct plan *plan, struct group *group)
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
    drop_group(plan, group, FORM_KEPT, damage_to_group(project, group));
    drop_group(plan, group, FORM_KEPT, blocks_every_form(project, group));
    if (group->form == FORM_KEPT)
        return;
    drop_group(plan, group, FORM_VIEW, blocks_direct_form(project, group));
    if (project->settings->form == CHOOSE_VIEW)
        drop_group(plan, group, FORM_VIEW,
                   obstacle_new(project->arena, "kept-form", (struct span){0}, NULL, "--form=view is given"));
    bool is_guarded = project->settings->form == CHOOSE_GUARDED;
    FOR_EACH (const struct site *, site, group->sites)
        is_guarded |= site->is_guarded;
    if (is_guarded)
        drop_group(plan, group, FORM_GUARDED,
                   obstacle_new(project->arena, "kept-form", (struct span){0}, NULL, "the guarded form is asked for"));
    FOR_EACH (const struct kernel_parameter *, parameter, group->parameters)
        ask_gate(plan, parameter);
}

/* The obstacle of a binding whose every candidate is refused; in the direct form one is enough. */
static struct obstacle *refused_offset_of(const struct plan *plan, const struct binding *binding, bool *is_total)
{
    struct obstacle *found = NULL;
    *is_total = true;
    FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters) {
        struct obstacle *obstacle = g_hash_table_lookup(plan->state->no_offset, parameter);
        found = found ? found : obstacle;
        *is_total &= obstacle || parameter->kind != PARAMETER_GLOBAL || binding->is_exact;
    }
    return found;
}

static void apply_refusals(struct plan *plan, struct group *group)
{
    FOR_EACH (const struct binding *, binding, group->form == FORM_KEPT ? NULL : group->bindings) {
        bool is_total;
        struct obstacle *obstacle = refused_offset_of(plan, binding, &is_total);
        /* Views fall back to sub-buffers by themselves, and to undo a migration would be worse. */
        if (obstacle && is_total && group->is_migrated)
            list_add_once(plan->shortfalls, obstacle);
        else
            drop_group(plan, group, is_total ? FORM_KEPT : FORM_VIEW, obstacle);
    }
    FOR_EACH (const struct program *, program, group->programs)
        if (group_has_views(group))
            drop_group(plan, group, FORM_KEPT, g_hash_table_lookup(plan->state->no_views, program));
}

static void keep_siblings(struct plan *plan)
{
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        FOR_EACH (struct group *, kept, plan->groups) {
            if (kept->form != FORM_KEPT || !g_hash_table_add(plan->state->compared, kept))
                continue;
            goes_on = true;
            FOR_EACH (struct group *, group, plan->groups)
                if (group->form != FORM_KEPT)
                    drop_group(plan, group, FORM_KEPT, overlaps_kept(plan->project, group, kept));
        }
    }
}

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
                struct obstacle *refused = g_hash_table_lookup(plan->state->no_offset, parameter);
                if (refused && is_asked)
                    list_add_once(plan->shortfalls, refused);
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
    return has_offset(plan, binding, false) && (g_hash_table_contains(plan->state->not_direct, binding) ||
                                                (binding->may_be_binary && has_offset(plan, binding, true)));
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
                        not_direct ? not_direct->reason
                                   : "the kernel may come from a stored binary that has no offset");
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

static void derive(struct plan *plan)
{
    do {
        plan->state->has_news = false;
        plan->shortfalls = arena_list(plan->project->arena);
        FOR_EACH (struct group *, group, plan->groups)
            apply_refusals(plan, group);
        keep_siblings(plan);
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
        .pairing = pairing_new(project),
        .compared = arena_table(arena),
        .groups = arena_table(arena),
        .migrated_programs = programs_with_twins(project),
    };
    FOR_EACH (struct group *, group, plan->groups)
        start_group(plan, group);
    derive(plan);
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
        return pairing_sets_offset(plan->state->pairing, binding) ? DUTY_DIRECT : DUTY_TWIN;
    /* A generic launcher of a kernel that has its offsets already is given them like any other argument. */
    bool is_generic =
        !binding->is_exact && !has_offset(plan, binding, true) && pairing_sets_offset(plan->state->pairing, binding);
    return is_generic ? DUTY_NONE : DUTY_DIRECT;
}

bool plan_adds_views(const struct plan *plan, const struct program *program)
{
    FOR_EACH (const struct group *, group, plan->groups)
        if (group_has_views(group) && !group->is_migrated && list_has(group->programs, program))
            return true;
    return !list_has(plan->state->migrated_programs, program);
}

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
    derive(plan);
    return true;
}
