/* Joins literals that end up in one string. `follow` steps from the end of one operand over the operator, comma or
 * `; text +=` that leads to the next. Anything else, such as an `if`, ends the chain. */
#include "kernels/literals.h"

#include <string.h>

struct chain {
    struct arena *arena;
    const struct literal *first;
    const char *target; /* the string or stream that whole statements append to, or NULL */
    bool is_list;
    GArray *pieces;
    GPtrArray *parts;
};

static bool is_joiner(const struct token *token)
{
    return token_is(token, "+") || token_is(token, "<<");
}

static bool is_appender(const struct token *token)
{
    return token_is(token, "+=") || token_is(token, "<<");
}

/* The name before `=`, `+=` or `<<`. An appending statement must not be the body of an `if` or a loop. */
static const char *target_before(const struct token *first)
{
    const struct token *sign = token_previous(first), *name = token_previous(sign), *before = token_previous(name);
    if (!name || name->kind != TOKEN_WORD || !(is_appender(sign) || token_is(sign, "=")))
        return NULL;
    bool is_declared = token_is(sign, "=") && before && before->kind == TOKEN_WORD && !token_is(before, "else");
    return is_declared || token_is_any(before, "; { }") ? token_name(name) : NULL;
}

/* The operator or comma before the next operand, or NULL. */
static const struct token *follow(const struct chain *chain, const struct token *last)
{
    const struct token *next = token_next(last);
    if (next && next == token_partner(chain->first->bracket) &&
        token_is(token_previous(chain->first->bracket), "string"))
        next = token_next(next);
    if (!next || next->in_directive != last->in_directive)
        return NULL;
    if (is_joiner(next) || (chain->is_list && token_is(next, ",")))
        return next;
    const struct token *name = token_next(next);
    bool appends =
        chain->target && token_is(next, ";") && token_is(name, chain->target) && is_appender(token_next(name));
    return appends ? token_next(name) : NULL;
}

static const struct token *operand_end(const struct token *first, bool *is_plain)
{
    const struct token *last = NULL;
    *is_plain = true;
    for (const struct token *token = first; token && !token->starts_directive; token = token_next(last)) {
        if (token_is_any(token, "+ << ; , ) } ? :"))
            break;
        *is_plain &= token->kind == TOKEN_WORD || token_is_any(token, ". -> ::");
        last = token_is(token, "(") || token_is(token, "[") ? token_partner(token) : token;
    }
    return last;
}

static const struct token *add_operand(struct chain *chain, const struct token *sign)
{
    bool is_plain;
    const struct token *first = token_next(sign), *last = token_is(sign, ",") ? NULL : operand_end(first, &is_plain);
    if (!last)
        return NULL;
    struct piece piece = {.style = PIECE_FIXED, .span = span_join(first->span, last->span)};
    const char *joiner = token_is(sign, "<<") ? "<<" : "+";
    if (token_is(last, "endl") || span_is(piece.span, "'\\n'"))
        piece.value = "\n";
    else if (is_plain)
        piece.repeat = arena_printf(chain->arena, "\" %s %s %s \"", joiner, span_text(piece.span), joiner);
    g_array_append_val(chain->pieces, piece);
    return last;
}

static const struct token *add_literal(struct chain *chain, const struct literal *literal)
{
    g_ptr_array_add(chain->parts, (void *)literal);
    g_array_append_vals(chain->pieces, literal->pieces->data, literal->pieces->len);
    return token_before(literal->extent.source, literal->extent.end);
}

static struct literal *chain_from(struct arena *arena, GHashTable *starts, const struct literal *first)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    const struct token *start = token_from(first->extent.source, first->extent.begin), *before = token_previous(start);
    bool is_list = token_is(first->bracket, "{") && (before == first->bracket || token_is(before, ","));
    struct chain chain = {arena, first, target_before(start), is_list, pieces, parts};
    const struct token *last = add_literal(&chain, first);
    for (const struct token *sign; (sign = follow(&chain, last));) {
        const struct literal *next = g_hash_table_lookup(starts, token_next(sign));
        const struct token *end = next ? add_literal(&chain, next) : add_operand(&chain, sign);
        if (!end)
            break;
        last = end;
    }
    if (parts->len < 2)
        return NULL;
    struct literal *joined = literal_new(arena, span_join(start->span, last->span), first->bracket, pieces);
    joined->parts = arena_list(arena);
    g_ptr_array_extend(joined->parts, parts, NULL, NULL);
    joined->is_list = is_list;
    return joined;
}

GPtrArray *chain_literals(struct arena *arena, const GPtrArray *literals)
{
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct literal *, literal, literals)
        g_hash_table_insert(starts, (void *)token_from(literal->extent.source, literal->extent.begin), literal);
    GPtrArray *chains = arena_list(arena);
    struct span covered = {0};
    FOR_EACH (const struct literal *, literal, literals) {
        struct literal *chain = span_contains(covered, literal->extent) ? NULL : chain_from(arena, starts, literal);
        if (!chain)
            continue;
        g_ptr_array_add(chains, chain);
        covered = chain->extent;
    }
    return chains;
}
