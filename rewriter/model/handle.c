#include "model/handle.h"

static bool is_system_method(const struct node *node, const char *const *names)
{
    return node_is(node, NODE_CALL) && node->symbol && node->symbol->is_system && call_has_receiver(node) &&
           g_strv_contains(names, node->symbol->name);
}

static struct node *passed_through(const struct node *node)
{
    static const char *const UNWRAPPERS[] = {"operator()", "get", NULL};
    if (node_is(node, NODE_PAREN) || node_is(node, NODE_CAST))
        return node_child(node, 0);
    struct node *operand = call_argument_count(node) == 1 ? call_argument_at(node, 0) : NULL;
    if (!operand || !node->symbol || !node->symbol->is_system || type_referent(operand->type)->kind != TYPE_RECORD ||
        !g_str_has_prefix(type_referent(operand->type)->name, "cl::"))
        return NULL;
    bool is_copy = node->symbol->is_constructor && type_referent(operand->type)->name == node->type->name;
    return is_copy || is_system_method(node, UNWRAPPERS) ? operand : NULL;
}

struct node *handle_inside(const struct node *node)
{
    while (passed_through(node))
        node = passed_through(node);
    return (struct node *)node;
}

struct node *handle_outside(const struct node *node)
{
    while (node && node->parent && passed_through(node->parent) == node)
        node = node->parent;
    return (struct node *)node;
}

bool handle_is_tested(const struct node *value)
{
    const struct node *user = value ? value->parent : NULL;
    if (!user)
        return false;
    if (user->kind == NODE_BINARY && (user->op == OP_EQUAL || user->op == OP_NOT_EQUAL))
        return node_is_null(user->children[0]) || node_is_null(user->children[1]);
    return (user->kind == NODE_UNARY && user->op == OP_NOT) || (user->kind == NODE_IF && node_position(value) == 1) ||
           (user->kind == NODE_BINARY && (user->op == OP_AND || user->op == OP_OR));
}

static struct node *assignment_side(const struct node *node, unsigned side)
{
    static const char *const ASSIGNERS[] = {"operator=", NULL};
    if (node_is(node, NODE_ASSIGN))
        return node->op == OP_NONE ? node->children[side] : NULL;
    return is_system_method(node, ASSIGNERS) ? call_argument_at(node, side) : NULL;
}

struct node *assignment_target(const struct node *node)
{
    return assignment_side(node, 0);
}

struct node *assignment_value(const struct node *node)
{
    return assignment_side(node, 1);
}

bool expression_is_accessor(const struct node *node)
{
    static const char *const ACCESSORS[] = {"operator[]", "operator*", "operator->", "get",  "at",
                                            "front",      "back",      "data",       "size", NULL};
    return is_system_method(node, ACCESSORS) || (node_is(node, NODE_CALL) && passed_through(node));
}

struct node *expression_selected_from(const struct node *node)
{
    if (expression_is_accessor(node))
        return call_argument_at(node, 0);
    bool selects = node_is(node, NODE_MEMBER) || node_is(node, NODE_INDEX) || node_is(node, NODE_PAREN) ||
                   (node_is(node, NODE_UNARY) && node->op == OP_DEREFERENCE);
    return selects ? node_child(node, 0) : NULL;
}

bool expression_is_pure(const struct node *node)
{
    if (!node || !node_has_effects(node))
        return true;
    bool only_combines = node->kind == NODE_BINARY || node->kind == NODE_CAST || node->kind == NODE_CHOICE ||
                         node->kind == NODE_LIST || node->kind == NODE_ENTRY ||
                         (node->kind == NODE_UNARY && !node_is_step(node));
    if ((!only_combines && !expression_selected_from(node)) || (node->type && node->type->is_volatile))
        return false;
    for (unsigned index = 0; index < node->count; index++)
        if (!expression_is_pure(node->children[index]))
            return false;
    return true;
}

struct node *variable_scope(const struct symbol *variable)
{
    struct node *scope = variable && variable->definition ? variable->definition->parent : NULL;
    while (scope && (scope->kind == NODE_DECLARATION || scope->kind == NODE_LABEL || scope->kind == NODE_CASE))
        scope = scope->parent;
    return scope;
}

bool handle_is_null(const struct node *value)
{
    value = handle_inside(value);
    bool is_made_empty = node_is(value, NODE_CALL) && value->symbol && value->symbol->is_constructor;
    return !value || node_is_null(value) || (is_made_empty && call_argument_count(value) == 0) ||
           (value->kind == NODE_LIST && value->count == 0);
}
