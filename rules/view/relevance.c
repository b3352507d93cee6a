#include "view/relevance.h"

#include "facts/link/link.h"

static bool makes_whole_buffer(const struct node *value)
{
    enum call_kind kind = call_kind(node_bare(value));
    return node_is_null(value) || kind == CALL_CREATE_BUFFER || kind == CALL_CREATE_IMAGE;
}

static bool leaves_whole(const struct node *reference)
{
    const struct node *user = node_user(reference);
    if (node_is(user, NODE_ASSIGN) && node_bare(node_child(user, 0)) == reference)
        return makes_whole_buffer(node_child(user, 1));
    if (node_address_of(user) == reference)
        return call_kind(node_user(user)) == CALL_SET_ARGUMENT;
    return !node_may_be_written(reference);
}

static bool is_always_seen(struct project *project, const struct symbol *variable, const struct node *function)
{
    FOR_EACH_TOKEN_IN (token, function->expansion)
        if (token_is(token, variable->name) && !link_covers(project, token->span))
            return false;
    return true;
}

bool is_whole_buffer(struct project *project, const struct node *argument)
{
    const struct symbol *variable = node_variable(node_address_of(argument) ? node_address_of(argument) : argument);
    const struct node *function = node_function(argument);
    if (!variable || variable->kind != SYMBOL_LOCAL || !variable->definition || !function ||
        !type_is_handle(variable->type, "_cl_mem") || variable->type->kind == TYPE_REFERENCE)
        return false;
    const struct node *initialiser = node_child(variable->definition, 0);
    if (node_is(variable->definition->parent, NODE_FOR_RANGE) || (initialiser && !makes_whole_buffer(initialiser)))
        return false;
    FOR_EACH (const struct node *, reference, link_references(project, argument->unit, variable))
        if (!leaves_whole(reference))
            return false;
    return is_always_seen(project, variable, function);
}

/* Only types that are narrower than a handle or hold no integer: a handle may be kept in a size_t. */
static bool sizes_scalar(struct span size)
{
    static const char SCALAR[] = "^sizeof\\s*\\(\\s*((un)?signed\\s*)?(cl_)?(u?(char|short|int)(8_t|16_t|32_t)?|float|"
                                 "double|half|bool|unsigned)[0-9]*\\s*\\)$";
    return g_regex_match_simple(SCALAR, span_text(size), G_REGEX_RAW, 0);
}

bool spells_scalar_argument(const struct token *name)
{
    g_autoptr(GArray) arguments = token_is(token_next(name), "(") ? token_arguments(token_next(name)) : NULL;
    return arguments && arguments->len == 4 && sizes_scalar(g_array_index(arguments, struct span, 2));
}
