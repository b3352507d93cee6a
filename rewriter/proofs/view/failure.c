#include "proofs/view/failure.h"

#include "facts/link/link.h"
#include "facts/status/status.h"

enum { DEEPEST_CHECKER = 4 };

enum fate { FATE_UNKNOWN, FATE_GOES_ON, FATE_ENDS };

/* A run in which the creation has just failed. */
struct failed_run {
    struct project *project;
    GPtrArray *holders; /* the variables that hold the status */
    unsigned depth;
};

static enum fate fate_of(struct failed_run *run, const struct node *statement);

static bool is_status(const struct failed_run *run, const struct node *value)
{
    return node_variable(value) && list_has(run->holders, node_variable(value));
}

static enum fate fate_from(struct failed_run *run, const struct node *block, unsigned first)
{
    enum fate fate = FATE_GOES_ON;
    for (unsigned i = first; i < block->count && fate == FATE_GOES_ON; i++)
        fate = fate_of(run, block->children[i]);
    return fate;
}

static bool never_returns(struct project *project, const struct node *statement, unsigned depth)
{
    FOR_EACH_NODE (node, statement)
        if (node->kind == NODE_RETURN || node->kind == NODE_GOTO || node->kind == NODE_BREAK ||
            node->kind == NODE_CONTINUE || node->kind == NODE_THROW)
            return false;
    while ((node_is(statement, NODE_BLOCK) && statement->count) || node_is(statement, NODE_DO))
        statement = statement->children[statement->kind == NODE_DO ? 0 : statement->count - 1];
    if (!node_is(statement, NODE_CALL) || !statement->symbol)
        return false;
    /* longjmp does not return either, and the run goes on. */
    static const char *const ENDS[] = {"exit", "_exit", "_Exit", "quick_exit", "abort", "terminate", "errx", NULL};
    if (statement->symbol->is_system)
        return g_strv_contains(ENDS, statement->symbol->name);
    const GPtrArray *callees =
        depth < settings_budget(project->settings, DEEPEST_CHECKER) ? link_callees(project, statement) : NULL;
    return callees && callees->len == 1 && never_returns(project, function_body(callees->pdata[0]), depth + 1);
}

static enum fate fate_of_test(struct failed_run *run, const struct node *statement)
{
    const struct node *condition = node_child(statement, 1);
    struct test test = test_of(condition);
    if (test.constant != 0 || !is_status(run, test.subject) || node_has_effects(condition))
        return FATE_UNKNOWN;
    const struct node *taken = node_child(statement, test.holds_if_equal ? 3 : 2);
    return never_returns(run->project, taken, 0) ? FATE_ENDS : fate_of(run, taken);
}

static enum fate fate_of_call(struct failed_run *run, const struct node *call)
{
    const GPtrArray *callees = link_callees(run->project, call);
    const struct node *callee = callees && callees->len == 1 ? callees->pdata[0] : NULL;
    if (!callee || !function_body(callee) || run->depth >= settings_budget(run->project->settings, DEEPEST_CHECKER))
        return FATE_UNKNOWN;
    struct failed_run inner = {run->project, arena_list(run->project->arena), run->depth + 1};
    for (unsigned i = 0; i < function_parameter_count(callee); i++)
        if (callee->children[i]->symbol && is_status(run, call_argument_at(call, i + call_has_receiver(call))))
            g_ptr_array_add(inner.holders, callee->children[i]->symbol);
    return fate_of(&inner, function_body(callee)) == FATE_ENDS ? FATE_ENDS : FATE_UNKNOWN;
}

static enum fate fate_of(struct failed_run *run, const struct node *statement)
{
    switch (statement->kind) {
    case NODE_EMPTY:
        return FATE_GOES_ON;
    case NODE_BLOCK:
    case NODE_DECLARATION:
        return fate_from(run, statement, 0);
    case NODE_DO:
        return fate_of(run, node_child(statement, 0)) == FATE_ENDS ? FATE_ENDS : FATE_UNKNOWN;
    case NODE_VARIABLE:
        if (is_status(run, node_child(statement, 0)))
            g_ptr_array_add(run->holders, statement->symbol);
        return statement->count && node_has_effects(node_child(statement, 0)) ? FATE_UNKNOWN : FATE_GOES_ON;
    case NODE_IF:
        return fate_of_test(run, statement);
    case NODE_CALL:
        return fate_of_call(run, statement);
    default:
        return FATE_UNKNOWN;
    }
}

static bool ends_on_failure(struct project *project, const struct node *call)
{
    struct symbol *status = node_variable(node_address_of(call_argument(call, ROLE_STATUS)));
    const struct node *statement = node_statement(call);
    if (!status || !statement || !node_is(statement->parent, NODE_BLOCK) ||
        (statement->kind != NODE_DECLARATION && statement->kind != NODE_ASSIGN && statement->kind != NODE_CALL))
        return false;
    FOR_EACH_NODE (node, statement)
        if (node->kind == NODE_NAME && node->symbol == status && !node_within(node, call))
            return false;
    struct failed_run run = {project, arena_list(project->arena), 0};
    g_ptr_array_add(run.holders, status);
    return fate_from(&run, statement->parent, node_position(statement) + 1) == FATE_ENDS;
}

bool failure_is_fatal(struct project *project, const struct site *site)
{
    FOR_EACH (const struct node *, call, site->calls)
        if (!ends_on_failure(project, call))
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
    FOR_EACH (const struct site *, site, project->sites)
        FOR_EACH (const struct binding *, binding, site->bindings)
            if (lists_meet(binding->call->unit->programs, programs) &&
                setter_may_go_unchecked(project, site, binding->call))
                return true;
    return false;
}
