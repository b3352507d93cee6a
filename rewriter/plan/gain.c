/* Whether a group would be better off with handles that may be views. */
#include "facts/control/control.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "plan/obstacles.h"
#include "plan/state.h"
#include "proofs/alignment/alignment.h"
#include "proofs/offsets/pairing.h"

#include <string.h>

static const struct node *several_devices(struct project *project, const struct value *context)
{
    int64_t count;
    const struct node *call = context->origin;
    if (context->kind != VALUE_CONTEXT)
        return NULL;
    if (surely(value_constant(project, context->frame, call_argument(call, ROLE_COUNT), &count)))
        return count > 1 ? call : NULL;
    /* A device is partitioned in order to have several. */
    const struct symbol *devices = node_variable(call_argument(call, ROLE_DEVICES));
    FOR_EACH (const struct node *, name, devices ? link_references(project, call->unit, devices) : NULL) {
        const struct node *user = node_user(node_user(name));
        if (node_is(user, NODE_CALL) && user->symbol && g_str_has_suffix(user->symbol->qualified, "reateSubDevices"))
            return call;
    }
    return NULL;
}

/* The creation of a context with several devices, if every parent is in one. */
static const struct node *shared_context(struct project *project, const struct group *group)
{
    const struct node *found = NULL;
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (const struct value *, slice, site->values)
            FOR_EACH (const struct value *, parent,
                      values_of_kind(project, flow_made_from(project, slice, ROLE_MEMORY), VALUE_BUFFER))
                FOR_EACH (const struct value *, context, flow_made_from(project, parent, ROLE_CONTEXT))
                    if (!(found = several_devices(project, context)))
                        return NULL;
    return found;
}

struct obstacle *why_no_views(struct project *project, const struct group *group)
{
    const struct node *context = group->is_migrated ? NULL : shared_context(project, group);
    if (context)
        return obstacle_new(project->arena, "kept-concurrent", node_place(context),
                            "give each device a context of its own",
                            "its context has several devices, which only real sub-buffers can share");
    /* A generic launcher that is a twin already only seems to set the offsets, as its index could be any. */
    FOR_EACH (const struct binding *, binding, group->is_migrated ? NULL : group->bindings)
        if ((binding->index >= 0 || !call_is_twin(binding->call)) && offset_is_set_by_hand(project, binding))
            return obstacle_new(project->arena, "kept-uneditable", node_place(binding->call),
                                "add the region's origin to that offset, and pass the parent",
                                "the kernel's offset is set by hand, which would replace a view's");
    return NULL;
}
static bool holds(struct project *project, struct occurrence at, const struct value *slice)
{
    return at.node->kind == NODE_FUNCTION || list_has(flow_values(project, at.frame, at.node), slice) ||
           list_has(flow_pointees(project, at.frame, at.node), slice);
}

/* Whether a use follows every creation of a slice, before its function returns. */
static bool always_follows(struct project *project, const struct value *slice, struct occurrence use)
{
    const struct node *function = node_function(slice->origin);
    if (!function || use.node->kind == NODE_FUNCTION)
        return false;
    for (; use.frame && use.frame != slice->frame && use.frame->caller;
         use = (struct occurrence){use.frame->call, use.frame->caller})
        if (!control_always_follows(control_of(project, use.frame->function), NULL, use.node))
            return false;
    return use.frame == slice->frame && control_always_follows(control_of(project, function), slice->origin, use.node);
}

/* Whether every slice of a value goes to a use, and nothing else does. */
static bool is_certain(struct project *project, const struct value *slice, struct occurrence use)
{
    const struct node *handle = node_address_of(use.node) ? node_address_of(use.node) : use.node;
    return use.node->kind != NODE_FUNCTION && flow_values(project, use.frame, handle)->len == 1 &&
           always_follows(project, slice, use);
}

static bool is_transfer(const struct use *use)
{
    return !use->known || (use->known->kind >= CALL_READ && use->known->kind <= CALL_MAP);
}

/* To fill a slice is no gain if what it is filled for then fails. */
static bool slice_gains(const struct plan *plan, const struct group *group, const struct site *site,
                        const struct value *slice)
{
    struct project *project = plan->project;
    bool needs_real = false, is_launched = false, is_transferred = false;
    FOR_EACH (const struct real_use *, use, group->real_uses) {
        if (use->why->site != site || !holds(project, use->at, slice))
            continue;
        if (is_certain(project, slice, use->at))
            return false;
        needs_real = true;
    }
    FOR_EACH (const struct binding *, binding, site->bindings)
        FOR_EACH (const struct kernel_parameter *, parameter,
                  !is_launched && list_has(binding->values, slice) && !comes_from_foreign_binary(project, binding)
                      ? binding->parameters
                      : NULL)
            is_launched |=
                parameter->kind == PARAMETER_GLOBAL && !g_hash_table_contains(plan->state->no_offset, parameter);
    FOR_EACH (const struct use *, use, is_launched || needs_real ? NULL : site->uses)
        is_transferred = is_transferred ||
                         (is_transfer(use) && holds(project, (struct occurrence){use->argument, use->frame}, slice));
    return is_launched || is_transferred;
}

bool guarded_form_gains(const struct plan *plan, const struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites) {
        /* It saves no time, so an origin that no driver refuses gains nothing. */
        bool is_needless =
            plan->project->settings->form != CHOOSE_GUARDED && surely(origin_suits_driver(plan->project, site));
        FOR_EACH (const struct value *, slice, is_needless ? NULL : site->values)
            if (slice_gains(plan, group, site, slice))
                return true;
    }
    return false;
}

bool follows_creation(struct project *project, const struct site *site, struct occurrence use)
{
    FOR_EACH (const struct value *, slice, site->values)
        if (always_follows(project, slice, use))
            return true;
    return false;
}

/* A use that the slice may only seem to reach keeps a site because no launch can take an offset, so what stops the
 * launches comes before it. */
struct obstacle *why_no_gain(const struct plan *plan, const struct group *group)
{
    FOR_EACH (const struct real_use *, use, group->real_uses)
        if (follows_creation(plan->project, use->why->site, use->at))
            return use->why;
    /* What stops a mere candidate for an unseen kernel may have nothing to do with the site. */
    FOR_EACH (const struct binding *, binding, group->bindings)
        FOR_EACH (struct obstacle *, doubt, binding->unseen && binding->kernels->len > 1 ? group->doubts : NULL)
            if (strcmp(doubt->reason, binding->unseen) == 0)
                return doubt;
    FOR_EACH (const struct real_use *, use, group->real_uses)
        if (!use->escape)
            return use->why;
    return group->real_uses->len ? ((struct real_use *)group->real_uses->pdata[0])->why : group->doubts->pdata[0];
}
