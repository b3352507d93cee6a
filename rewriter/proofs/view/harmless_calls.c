#include "proofs/view/harmless_calls.h"

#include "facts/writes/writes.h"
#include "model/known_call.h"

#include <string.h>

static bool makes_whole_buffer(const struct node *value)
{
    enum call_kind kind = call_kind(node_bare(value));
    return node_is_null(value) || kind == CALL_CREATE_BUFFER || kind == CALL_CREATE_IMAGE;
}

bool is_whole_buffer(struct project *project, const struct node *argument)
{
    const struct symbol *variable = node_variable(node_address_of(argument) ? node_address_of(argument) : argument);
    if (!variable || variable->kind != SYMBOL_LOCAL || !variable->definition ||
        !type_is_handle(variable->type, "_cl_mem") || variable->type->kind == TYPE_REFERENCE)
        return false;
    const struct node *initialiser = node_child(variable->definition, 0);
    if (node_is(variable->definition->parent, NODE_FOR_RANGE) || (initialiser && !makes_whole_buffer(initialiser)))
        return false;
    const struct writes *writes = writes_of(project, argument->unit, variable);
    FOR_EACH (const struct write *, write, writes->all)
        if (write->kind == WRITE_ASSIGN ? !makes_whole_buffer(write->value) : call_kind(write->at) != CALL_SET_ARGUMENT)
            return false;
    return surely(writes->is_complete);
}

/* The language's and the API's types that are narrower than a handle or hold no integer: one may be kept in a long. */
static bool is_scalar_word(const struct token *word)
{
    static const char *const ELEMENTS[] = {"cl_char", "cl_uchar", "cl_short", "cl_ushort", "cl_int",
                                           "cl_uint", "cl_half",  "cl_float", "cl_double"};
    static const char *const LANES[] = {"", "2", "3", "4", "8", "16", NULL};
    const char *text = span_text(word->span);
    for (size_t i = 0; i < G_N_ELEMENTS(ELEMENTS); i++)
        if (g_str_has_prefix(text, ELEMENTS[i]) && g_strv_contains(LANES, text + strlen(ELEMENTS[i])))
            return true;
    return token_is_any(word, "char short int float double bool signed unsigned cl_bool int8_t int16_t int32_t uint8_t "
                              "uint16_t uint32_t");
}

/* The first token from this one on that cannot be part of a scalar type's name; NULL if none is. */
static const struct token *after_scalar_type(const struct token *token)
{
    bool has_type = false;
    for (; token && (is_scalar_word(token) || token_is_any(token, "const static")); token = token_next(token))
        has_type |= is_scalar_word(token);
    return has_type ? token : NULL;
}

bool spells_scalar_argument(const struct token *name)
{
    g_autoptr(GArray) arguments = token_is(token_next(name), "(") ? token_arguments(token_next(name)) : NULL;
    if (!arguments || arguments->len != 4)
        return false;
    struct span size = g_array_index(arguments, struct span, 2);
    const struct token *first = token_from(size.source, size.begin), *open = token_next(first);
    const struct token *close =
        token_is(first, "sizeof") && token_is(open, "(") ? after_scalar_type(token_next(open)) : NULL;
    return token_is(close, ")") && close->span.end == size.end;
}

bool is_declared_scalar(const struct node *argument)
{
    const struct node *value = node_address_of(argument) ? node_address_of(argument) : argument;
    const struct symbol *variable =
        node_is(value, NODE_MEMBER) && node_is(node_child(value, 0), NODE_THIS) ? value->symbol : node_variable(value);
    const struct token *name = variable ? token_from(variable->at.source, variable->at.begin) : NULL, *first = name;
    if (!name || name->in_directive || (variable->type->kind != TYPE_INTEGER && variable->type->kind != TYPE_FLOAT))
        return false;
    while (token_previous(first) && token_previous(first)->kind == TOKEN_WORD && !token_previous(first)->in_directive)
        first = token_previous(first);
    return after_scalar_type(first) == name;
}
