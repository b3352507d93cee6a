#include "direct/expression.h"

#include "edit/layout.h"
#include "facts/link/link.h"
#include "model/token.h"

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
