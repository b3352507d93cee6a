#include "edit/spelling.h"

#include "edit/layout.h"
#include "model/handle.h"
#include "model/token.h"

bool expression_is_written(const struct node *node)
{
    return node && (node->place == PLACE_FILE || node->place == PLACE_ARGUMENT) && node->spelling.source &&
           !span_has_directive(node->spelling);
}

struct node *expression_written(const struct node *node)
{
    while (node && !expression_is_written(node))
        node = node_is(node, NODE_PAREN) || node_is(node, NODE_CAST) ? node_child(node, 0) : NULL;
    return (struct node *)node;
}

const char *expression_text(const struct node *node)
{
    while (node_is(node, NODE_PAREN) && !expression_is_written(node))
        node = node_child(node, 0);
    if (expression_is_written(node))
        return layout_copy(node->spelling);
    return node_is(node, NODE_NAME) && node_variable(node) ? node->symbol->name : NULL;
}

const char *expression_postfix(const struct node *node)
{
    const char *text = expression_text(node);
    if (!text || (*text != '*' && *text != '&' && node->kind != NODE_CAST && node->kind != NODE_BINARY &&
                  node->kind != NODE_CHOICE && node->kind != NODE_ASSIGN))
        return text;
    return arena_printf(node->expansion.source->arena, "(%s)", text);
}

bool variable_is_hidden_at(const struct symbol *variable, const struct node *node)
{
    FOR_EACH_NODE (other, node_function(node))
        if (other->kind == NODE_VARIABLE && other->symbol != variable && other->symbol->name == variable->name &&
            node_within(node, variable_scope(other->symbol)) &&
            !node_within(variable->definition, variable_scope(other->symbol)))
            return true;
    return false;
}
