#include "proofs/view/repeatable.h"

#include "facts/link/link.h"

#include <string.h>

enum { DEEPEST_GETTER = 4 };

static bool repeats(struct project *project, const struct node *expression, unsigned depth);

/* As where a getter returns one by value. A move, or a new owner for a plain pointer, would have an effect. */
static bool copies_shared_pointer(const struct node *call)
{
    const struct type *source = call_argument_count(call) == 1 ? call_parameter_type(call, 0) : NULL;
    return call->symbol->is_constructor && strcmp(call->type->name, "std::shared_ptr") == 0 && source &&
           source->kind == TYPE_REFERENCE && source->element->is_const &&
           strcmp(source->element->name, "std::shared_ptr") == 0;
}

/* An accessor of the standard library or the bindings, or a function that only returns something repeatable. */
static bool is_getter(struct project *project, const struct node *call, unsigned depth)
{
    static const char *const ACCESSORS[] = {"operator()", "operator[]", "operator*", "operator->", "get", "at", "front",
                                            "back",       "data",       "size",      "min",        "max", NULL};
    if (!call->symbol)
        return false;
    if (call->symbol->is_system)
        return copies_shared_pointer(call) || (g_strv_contains(ACCESSORS, call->symbol->name) &&
                                               !g_str_has_prefix(call->symbol->qualified, "std::function"));
    const GPtrArray *callees = link_callees(project, call);
    FOR_EACH (const struct node *, callee, callees) {
        const struct node *body = function_body(callee);
        if (!body || body->count != 1 || !node_is(body->children[0], NODE_RETURN) || !repeats(project, body, depth + 1))
            return false;
    }
    return callees && callees->len > 0;
}

static bool repeats(struct project *project, const struct node *expression, unsigned depth)
{
    FOR_EACH_NODE (node, expression) {
        if (node->kind == NODE_ASSIGN || node->kind == NODE_VA_ARG || node->kind == NODE_UNKNOWN || node_is_step(node))
            return false;
        if (node->kind == NODE_CALL &&
            (depth >= settings_budget(project->settings, DEEPEST_GETTER) || !is_getter(project, node, depth)))
            return false;
    }
    return true;
}

bool is_repeatable(struct project *project, const struct node *expression)
{
    return repeats(project, expression, 0);
}
