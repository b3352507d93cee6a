#include "proofs/view/failure.h"

#include "facts/status/failed_call.h"

bool failure_is_fatal(struct project *project, const struct site *site)
{
    FOR_EACH (const struct node *, call, site->calls)
        if (!failure_ends_run(project, call))
            return false;
    return site->calls->len > 0;
}

static bool may_cut_slice(struct project *project, const struct site *site)
{
    FOR_EACH (const struct value *, slice, site->values)
        if (values_have(flow_made_from(project, slice, ROLE_MEMORY), VALUE_SLICE))
            return true;
    return false;
}

bool slices_may_nest(struct project *project, const GPtrArray *programs)
{
    bool nests = false;
    FOR_EACH (const struct site *, site, project->sites) {
        const struct node *call = site->calls->len ? site->calls->pdata[0] : NULL;
        if (call && !lists_meet(call->unit->programs, programs))
            continue;
        if (!failure_is_fatal(project, site))
            return false;
        nests |= may_cut_slice(project, site);
    }
    return nests;
}

/* Where a failed creation ended the run, nothing is lost by ending it in doubt. */
bool setter_may_go_unchecked(struct project *project, const struct site *site, const struct node *setter)
{
    const struct node *creation = site->calls->pdata[0], *user = node_user(setter);
    if (call_is_binding(setter) && !node_address_of(call_argument(creation, ROLE_STATUS)))
        return false;
    if (node_bare(node_statement(setter)) == setter)
        return true;
    return (user->kind == NODE_ASSIGN || user->kind == NODE_RETURN) && failure_is_fatal(project, site);
}

bool refusals_may_go_unchecked(struct project *project, const GPtrArray *programs)
{
    FOR_EACH (const struct site *, site, project->sites) {
        FOR_EACH (const struct binding *, binding, site->bindings)
            if (lists_meet(binding->call->unit->programs, programs) &&
                setter_may_go_unchecked(project, site, binding->call))
                return true;
        FOR_EACH (const struct use *, use, site->uses)
            if (!use->known && lists_meet(use->call->unit->programs, programs) &&
                setter_may_go_unchecked(project, site, use->call))
                return true;
    }
    return false;
}

/* A functor drops the statuses of its setters. */
bool bindings_may_ignore_refusals(struct project *project, const GPtrArray *programs)
{
    FOR_EACH (const struct site *, site, project->sites) {
        FOR_EACH (const struct binding *, binding, site->bindings) {
            const struct node *setter = binding->call;
            if (lists_meet(setter->unit->programs, programs) &&
                (call_kind(setter) == CALL_FUNCTOR ||
                 (call_is_binding(setter) && node_bare(node_statement(setter)) == setter)))
                return true;
        }
    }
    return false;
}
