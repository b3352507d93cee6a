/* Stand-ins for names that nothing in the project defines. How a word is used tells what it must be.
 *
 * A stand-in must never prove anything. A type is a float aligned to one byte, a mark that survives typedefs and by
 * which it is found again; a constant is an enumerator. Both are struck from the tree after the parse. */
#include "kernels/variant.h"

#include <string.h>

/* Large enough to divide into an array's size, and odd, so that what is derived from it looks unaligned. */
enum { CONSTANT_STAND_IN = 257 };

static bool is_word(const struct token *token)
{
    return token && token->kind == TOKEN_WORD;
}

static bool is_qualifier(const struct token *token)
{
    static const char *const qualifiers[] = {"const",  "volatile", "global",  "local",  "constant", "private",
                                             "inline", "static",   "typedef", "kernel", NULL};
    return is_word(token) && g_strv_contains(qualifiers, token_name(token) + strspn(token_name(token), "_"));
}

bool is_qualifier_macro(const struct token *word)
{
    const struct token *before = token_previous(word), *after = token_next(word), *second = token_next(after);
    const char *name = token_name(word);
    if (!is_word(word) || name[strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_")] || !is_word(after) ||
        after->in_directive != word->in_directive)
        return false;
    if (strstr(name, "PARAM") || strstr(name, "ARG"))
        return false; /* it may hold whole parameters, which must not vanish */
    if (is_qualifier(after) && !token_is(after, "const"))
        return true;
    const struct token *type = token_is(after, "const") ? second : after;
    return token_is(before, "*") || is_type_keyword(type) || token_is(type, "void") ||
           (is_word(type) && (is_word(token_next(type)) || token_is(token_next(type), "*")));
}

static const char *qualifier_for(const char *name)
{
    static const char *const meanings[][2] = {
        {"KERNEL", "__kernel"}, {"GLOBAL", "__global"}, {"LOCAL", "__local"}, {"CONSTANT", "__constant"}};
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (strstr(name, meanings[i][0]))
            return meanings[i][1];
    return "";
}

static bool is_used_as_type(const struct token *word)
{
    const struct token *before = token_previous(word), *after = token_next(word), *second = token_next(after);
    if (is_word(after))
        return after->in_directive == word->in_directive && !token_is(before, "define") && !token_is(before, "ifdef");
    if (token_is(after, "*"))
        return is_qualifier(before) || token_is(second, ")") || token_is_any(before, "; {");
    const struct token *outside = token_previous(before);
    bool is_cast = token_is(before, "(") && token_is(after, ")") && (!is_word(outside) || token_is(outside, "return"));
    return is_cast && second && (second->kind != TOKEN_PUNCTUATION || token_is(second, "(")) &&
           second->in_directive == word->in_directive;
}

bool is_type_anywhere(const struct token *use, const struct unit *unit)
{
    const char *name = token_name(use);
    FOR_EACH (struct source *, source, unit->sources)
        for (const struct token *word = word_from(source, 0, name); word;
             word = word_from(source, word->span.end, name))
            if (is_used_as_type(word))
                return true;
    return is_used_as_type(use);
}

const char *stand_in_for(struct arena *arena, const struct token *use, const struct unit *unit, bool *is_type)
{
    const char *name = token_name(use);
    *is_type = false;
    if (is_qualifier_macro(use))
        return arena_printf(arena, "#define %s %s", name, qualifier_for(name));
    if (token_is(token_next(use), "("))
        return arena_printf(arena, "int __attribute__((overloadable)) %s(...);", name);
    *is_type = is_type_anywhere(use, unit);
    if (*is_type)
        return arena_printf(arena, "typedef float __attribute__((aligned(1))) %s;", name);
    return arena_printf(arena, "enum { %s = %d };", name, CONSTANT_STAND_IN);
}

/* Says whether the type's layout depends on a stand-in. */
static bool forget_type(struct type *type, GHashTable *visited)
{
    if (!type || !g_hash_table_add(visited, type))
        return type && type->alignment == 0 && type->kind != TYPE_VOID;
    bool is_stand_in = type->kind == TYPE_FLOAT && type->alignment == 1;
    bool depends = forget_type(type->element, visited) && (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR);
    FOR_EACH (struct symbol *, field, type->fields)
        depends |= forget_type(field->type, visited);
    if (is_stand_in) {
        type->kind = TYPE_OTHER;
        type->name = type->alias ? type->alias : type->name;
    }
    if (is_stand_in || depends)
        type->size = type->alignment = 0;
    return is_stand_in || depends;
}

static bool is_stand_in(const struct node *node, const struct source *declarations)
{
    if (node->kind == NODE_SIZEOF)
        return true; /* its type is not in the tree, and may be one */
    return node->kind == NODE_NAME && node->symbol && node->symbol->kind == SYMBOL_ENUMERATOR &&
           node->symbol->at.source == declarations;
}

void forget_stand_ins(struct unit *unit, const struct source *declarations)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_ptr_array_remove(unit->sources, (void *)declarations);
    for (unsigned i = unit->roots->len; i-- > 0;)
        if (((struct node *)unit->roots->pdata[i])->expansion.source == declarations)
            g_ptr_array_remove_index(unit->roots, i);
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        forget_type(symbol->type, visited);
    FOR_EACH (struct node *, root, unit->roots) {
        FOR_EACH_NODE (node, root) {
            forget_type(node->type, visited);
            for (struct node *user = is_stand_in(node, declarations) ? node : NULL; user; user = user->parent)
                user->has_value = false;
        }
    }
}
