#include "direct/expression.h"

#include "edit/layout.h"
#include "facts/link/link.h"
#include "model/token.h"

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
    while (node->parent && passed_through(node->parent) == node)
        node = node->parent;
    return (struct node *)node;
}

bool handle_is_tested(const struct node *value)
{
    const struct node *user = value->parent;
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

struct node *expression_passed(struct project *project, const struct frame *frame, const struct node *node)
{
    const struct symbol *parameter = node_variable(handle_inside(node));
    if (!parameter || parameter->kind != SYMBOL_PARAMETER || !frame || !frame->call ||
        node_function(parameter->definition) != frame->function)
        return NULL;
    FOR_EACH (struct node *, reference, link_references(project, node->unit, parameter)) {
        const struct node *user = handle_outside(reference)->parent;
        bool is_lent = node_is(user, NODE_CALL) || (node_address_of(user) && call_known(node_user(user)));
        if (node_may_be_written(reference) && (!is_lent || assignment_target(user)))
            return NULL;
    }
    return call_argument_at(frame->call, (unsigned)parameter->index + call_has_receiver(frame->call));
}

struct node *status_guarding(const struct node *branch)
{
    const struct node *test = node_is(branch->parent, NODE_IF) && node_position(branch) == 2
                                  ? node_unparen(branch->parent->children[1])
                                  : NULL;
    if (!test || !(test->op == OP_NOT ||
                   (test->op == OP_EQUAL && (node_is_null(test->children[0]) || node_is_null(test->children[1])))))
        return NULL;
    struct node *status = node_unparen(test->children[test->op == OP_EQUAL && node_is_null(test->children[0])]);
    return node_variable(status) && status->type->kind == TYPE_INTEGER ? status : NULL;
}

struct node *variable_scope(const struct symbol *variable)
{
    struct node *scope = variable->definition ? variable->definition->parent : NULL;
    while (scope && (scope->kind == NODE_DECLARATION || scope->kind == NODE_LABEL || scope->kind == NODE_CASE))
        scope = scope->parent;
    return scope;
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

/* A field has the same spelling as a variable, but follows `.` or `->`. */
static bool spells_variable(const struct token *token, const char *name)
{
    return token_is(token, name) && !token_is(token_previous(token), ".") && !token_is(token_previous(token), "->");
}

static bool names_a_node(const struct node *inside, struct span token)
{
    struct span function = node_function(inside)->expansion;
    FOR_EACH (struct node *, root, inside->unit->roots) {
        if (!span_contains(function, root->expansion))
            continue;
        FOR_EACH_NODE (node, root)
            if (span_equal(node->name, token))
                return true;
    }
    return false;
}

/* In the body of the macro that a `#` token defines, if the function invokes it and `name` is not its parameter. */
static struct span hidden_in_definition(struct project *project, const struct token *hash, struct span function,
                                        const char *name)
{
    const struct token *macro = token_is(token_next(hash), "define") ? token_next(token_next(hash)) : NULL;
    const struct token *open = token_next(macro);
    if (!macro || !open)
        return (struct span){0};
    bool has_parameters = token_is(open, "(") && open->span.begin == macro->span.end && token_partner(open);
    for (const struct token *token = open; token && token->in_directive && !token->starts_directive;
         token = token_next(token)) {
        if (!spells_variable(token, name))
            continue;
        if (has_parameters && token < token_partner(open))
            break;
        if (!link_covers(project, token->span) && span_has_word(function, span_text(macro->span)))
            return token->span;
    }
    return (struct span){0};
}

struct span hidden_word(struct project *project, const struct node *inside, const char *name)
{
    struct span function = node_function(inside)->expansion;
    FOR_EACH_TOKEN_IN (token, function)
        if (spells_variable(token, name) && !token->in_directive && !names_a_node(inside, token->span))
            return token->span;
    FOR_EACH (struct source *, source, inside->unit->sources)
        FOR_EACH_TOKEN (token, source) {
            struct span found =
                token->starts_directive ? hidden_in_definition(project, token, function, name) : (struct span){0};
            if (found.source)
                return found;
        }
    return (struct span){0};
}
