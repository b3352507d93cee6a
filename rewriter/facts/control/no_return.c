/* Which calls end their path. */
#include "facts/control/control.h"
#include "facts/link/link.h"

/* Only a function without `return` that names a way out is worth a graph; most callees are not. */
static bool may_lack_an_end(const struct node *function)
{
    bool aborts = false;
    FOR_EACH_NODE (node, function) {
        if (node->kind == NODE_RETURN || node->kind == NODE_UNSEEN)
            return false;
        aborts |= node->kind == NODE_THROW || (node->kind == NODE_CALL && node->symbol && node->symbol->is_noreturn);
    }
    return aborts;
}

bool call_never_returns(struct project *project, const struct node *call)
{
    if (!call->symbol || call->symbol->is_noreturn || call->symbol->is_system)
        return call->symbol && call->symbol->is_noreturn;
    const GPtrArray *callees = link_callees(project, call);
    FOR_EACH (struct node *, callee, callees) {
        if (!may_lack_an_end(callee))
            return false;
        /* The entry of a graph that is still being built, as in recursion, is not marked yet. */
        const struct control *control = control_of(project, callee);
        if (!control->entry->is_reachable || control->exit->is_reachable)
            return false;
    }
    return callees && callees->len;
}
