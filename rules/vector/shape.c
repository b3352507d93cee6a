/* The names of OpenCL C types. They are made from sizes, since a parser's spelling may not be the language's. */
#include "proofs/alignment/spellings.h"
#include "vector/writer.h"

static const char *scalar_name(const struct type *scalar)
{
    static const char *const FLOATS[] = {"half", "half", "float", "double"};
    static const char *const UNSIGNED[] = {"uchar", "ushort", "uint", "ulong"};
    unsigned rank = MIN(g_bit_storage(lane_size(scalar)) - 1, G_N_ELEMENTS(FLOATS) - 1);
    /* A signed type's name lacks the `u`. */
    return scalar->kind == TYPE_FLOAT ? FLOATS[rank] : UNSIGNED[rank] + scalar->is_signed;
}

struct shape shape_of(const struct type *type)
{
    const struct type *scalar = type_scalar(type);
    return (struct shape){scalar_name(scalar), lane_size(type), type_lanes(type)};
}

struct shape shape_of_unit(uint32_t size, unsigned lanes)
{
    return shape_with(shape_of(&(struct type){.kind = TYPE_INTEGER, .size = size}), lanes);
}

struct shape shape_with(struct shape shape, unsigned lanes)
{
    shape.lanes = lanes;
    return shape;
}

uint32_t shape_size(struct shape shape)
{
    return shape.element * (shape.lanes == 3 ? 4 : shape.lanes);
}

const char *shape_name(struct arena *arena, struct shape shape)
{
    return shape.lanes == 1 ? shape.scalar : arena_printf(arena, "%s%u", shape.scalar, shape.lanes);
}

const char *pointer_name(struct arena *arena, enum address_space space, bool is_const, const char *pointee)
{
    static const char *const SPACES[SPACE_GENERIC + 1] = {
        [SPACE_GLOBAL] = "__global ", [SPACE_LOCAL] = "__local ", [SPACE_CONSTANT] = "__constant "};
    const char *qualifier = SPACES[space] ? SPACES[space] : "";
    return arena_printf(arena, "%s%s%s *", qualifier, is_const && space != SPACE_CONSTANT ? "const " : "", pointee);
}

static bool is_declared_name(const struct node *expression, const struct token *word)
{
    FOR_EACH_NODE (node, expression)
        if (node->symbol && node->symbol->kind != SYMBOL_ENUMERATOR && span_equal(node->name, word->span))
            return true;
    return token_is_any(token_previous(word), ". ->");
}

/* Another build may define a macro as a sum. A name that nothing defines is parsed as an enumerator. */
static bool has_bare_macro(const struct node *node, struct span text)
{
    int depth = 0;
    FOR_EACH_TOKEN_IN (token, text) {
        depth += token_is_any(token, "( [") - token_is_any(token, ") ]");
        if (depth == 0 && token->kind == TOKEN_WORD && !is_declared_name(node, token))
            return true;
    }
    return false;
}

bool binds_tightly(const struct node *node, struct span text)
{
    /* A macro's parameter may stand for anything. */
    const struct token *first = token_from(text.source, text.begin);
    if (first->in_directive)
        return first->span.end == text.end
                   ? first->kind == TOKEN_NUMBER
                   : token_is(first, "(") && token_partner(first) == token_before(text.source, text.end);
    return node->kind != NODE_BINARY && node->kind != NODE_ASSIGN && node->kind != NODE_CHOICE &&
           !has_bare_macro(node, text);
}
