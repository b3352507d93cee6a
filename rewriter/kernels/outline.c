#include "kernels/outline.h"

#include "kernels/signatures.h"
#include "model/node.h"

static const struct token *step(const struct unit *unit, const struct token *from,
                                const struct token *(*neighbour)(const struct token *))
{
    if (!from)
        return NULL;
    const struct token *token = neighbour(from);
    if (!token || from->in_directive)
        return token && token->in_directive && !token->starts_directive ? token : NULL;
    /* A file that is included twice may be skipped once, although the starting token is read. */
    bool heeds_branches = unit && !unit_skips(unit, from->span);
    while (token && (token->in_directive || (heeds_branches && unit_skips(unit, token->span))))
        token = neighbour(token);
    return token;
}

const struct token *active_next(const struct unit *unit, const struct token *token)
{
    return step(unit, token, token_next);
}

const struct token *active_previous(const struct unit *unit, const struct token *token)
{
    return step(unit, token, token_previous);
}

/* The parenthesis that is not matched between a token and itself, in one direction. */
static const struct token *unmatched(const struct unit *unit, const struct token *from, bool forward)
{
    int depth = 0;
    for (const struct token *token = from; (token = step(unit, token, forward ? token_next : token_previous));) {
        depth += token_is(token, forward ? "(" : ")") - token_is(token, forward ? ")" : "(");
        if (depth < 0)
            return token;
        if (token_is(token, ";"))
            break;
    }
    return NULL;
}

static bool outline_at(const struct unit *unit, const struct token *open, struct outline *outline)
{
    const struct token *close = token_is(open, "(") ? unmatched(unit, open, true) : NULL;
    const struct token *next = skip_attributes(active_next(unit, close));
    *outline = (struct outline){unit, open, close, token_is(next, "{") ? next : NULL};
    return close;
}

bool outline_after_name(const struct unit *unit, const struct token *name, struct outline *outline)
{
    return outline_at(unit, active_next(unit, name), outline);
}

static bool is_macro_argument_list(const struct outline *outline)
{
    FOR_EACH (const struct macro_use *, use, outline->unit->macro_uses)
        if (use->invocation.source == outline->close->span.source && use->invocation.end == outline->close->span.end)
            return true;
    return !outline->body && active_next(outline->unit, outline->close);
}

/* The list that holds a parameter's name, stepping out of any macro that wraps the parameter. */
static bool outline_around(const struct node *parameter, struct outline *outline)
{
    const struct token *token = token_from(parameter->name.source, parameter->name.begin);
    while ((token = unmatched(parameter->unit, token, false)))
        if (outline_at(parameter->unit, token, outline) && !is_macro_argument_list(outline))
            return true;
    return false;
}

/* The list just before the body, as when one macro holds both and another the parameters. */
static bool outline_before_body(const struct node *function, struct outline *outline)
{
    const struct node *body = function_body(function);
    const struct token *brace =
        body && body->place == PLACE_MACRO ? token_from(body->spelling.source, body->spelling.begin) : NULL;
    const struct token *close = token_is(brace, "{") ? active_previous(function->unit, brace) : NULL;
    const struct token *open = token_is(close, ")") ? token_partner(close) : NULL;
    /* After a word, the brackets might hold a macro's arguments. */
    if (!token_is(token_previous(open), ")"))
        return false;
    *outline = (struct outline){function->unit, open, close, brace};
    return true;
}

bool outline_of_function(const struct node *function, struct outline *outline)
{
    bool is_found =
        outline_after_name(function->unit, token_from(function->name.source, function->name.begin), outline);
    for (unsigned i = 0; !is_found && i < function_parameter_count(function); i++)
        is_found = outline_around(node_child(function, i), outline);
    if (!(is_found && outline->body) && outline_before_body(function, outline))
        return true;
    const struct node *body = function_body(function);
    if (is_found && !outline->body && body && body->place != PLACE_NONE) {
        const struct token *first = token_from(body->spelling.source, body->spelling.begin);
        outline->body = token_is(first, "{") ? first : NULL;
    }
    return is_found;
}
