#include "proofs/alignment/spellings.h"

#include <string.h>

/* What the parser recovers from an error shows that a name is used, but not how. */
static bool is_recovered(const struct node *node)
{
    if (node->kind != NODE_NAME || !node->type || (node->type->kind != TYPE_POINTER && node->type->kind != TYPE_ARRAY))
        return false;
    while (node->parent && (node->parent->kind >= NODE_NAME || node->parent->kind == NODE_UNKNOWN))
        node = node->parent;
    FOR_EACH_NODE (part, node->unit->diagnostics->len ? node : NULL)
        if (part->kind == NODE_UNKNOWN)
            return true;
    return false;
}

static void index_node(struct spellings *spellings, struct node *node)
{
    struct arena *arena = spellings->project->arena;
    bool may_be_edited =
        node->type && (node->type->kind == TYPE_POINTER || node->type->kind == TYPE_ARRAY || node->kind == NODE_PAREN ||
                       node->kind == NODE_INDEX || node->kind == NODE_SWIZZLE || node->op == OP_DEREFERENCE);
    if (may_be_edited && node->place != PLACE_NONE)
        g_ptr_array_add(table_list(arena, spellings->instances, &node->spelling), node);
    if (node->name.source && !is_recovered(node))
        g_ptr_array_add(table_list(arena, spellings->named, &node->name), node);
}

static void count(GHashTable *counts, const void *key)
{
    g_hash_table_insert(counts, (void *)key, GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1));
}

static void index_unit(struct spellings *spellings, const struct unit *unit)
{
    FOR_EACH (struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            index_node(spellings, node);
    FOR_EACH (const struct macro_use *, use, unit->macro_uses)
        g_hash_table_add(spellings->expanded, (void *)token_from(use->invocation.source, use->invocation.begin));
    FOR_EACH (const struct source *, source, unit->sources)
        count(spellings->readers, source);
    FOR_EACH (const struct span *, skipped, unit->skipped)
        FOR_EACH_TOKEN_IN (token, *skipped)
            if (token->kind == TOKEN_WORD)
                count(spellings->skippers, token);
}

struct spellings *spellings_new(struct project *project)
{
    struct arena *arena = project->arena;
    struct spellings *spellings = ARENA_NEW(arena, struct spellings);
    *spellings = (struct spellings){project,
                                    arena_list(arena),
                                    span_table(arena),
                                    span_table(arena),
                                    arena_table(arena),
                                    arena_table(arena),
                                    arena_table(arena),
                                    arena_table(arena)};
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        list_merge(spellings->units, text->units);
    FOR_EACH (const struct unit *, unit, spellings->units)
        index_unit(spellings, unit);
    return spellings;
}

GPtrArray *spellings_instances(const struct spellings *spellings, const struct node *node)
{
    GPtrArray *instances = g_ptr_array_new();
    bool by_name = node->kind == NODE_CALL && node->type->kind != TYPE_POINTER;
    const struct span *key = by_name ? &node->name : &node->spelling;
    if (key->source)
        FOR_EACH (struct node *, other, g_hash_table_lookup(by_name ? spellings->named : spellings->instances, key))
            if (!by_name || other->kind == NODE_CALL)
                g_ptr_array_add(instances, other);
    return instances;
}

bool spellings_cover(const struct spellings *spellings, struct span token)
{
    return g_hash_table_contains(spellings->named, &token);
}

bool spellings_expand(const struct spellings *spellings, struct span token)
{
    return g_hash_table_contains(spellings->expanded, token_from(token.source, token.begin));
}

bool spellings_take(const struct spellings *spellings, const struct token *token)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(spellings->skippers, token)) <
           GPOINTER_TO_UINT(g_hash_table_lookup(spellings->readers, token->span.source));
}

struct span macro_around(struct span span)
{
    const struct directive *directive = directive_holding(span);
    return directive ? directive->span : (struct span){0};
}

uint32_t builtin_type_size(struct span word)
{
    static const struct {
        const char *name;
        uint32_t size;
    } SCALARS[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
                   {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}},
      WIDTHS[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t scalar = 0; scalar < G_N_ELEMENTS(SCALARS); scalar++) {
        uint32_t length = (uint32_t)strlen(SCALARS[scalar].name);
        if (word.end - word.begin < length ||
            memcmp(word.source->bytes + word.begin, SCALARS[scalar].name, length) != 0)
            continue;
        for (size_t width = 0; width < G_N_ELEMENTS(WIDTHS); width++)
            if (span_is((struct span){word.source, word.begin + length, word.end}, WIDTHS[width].name))
                return SCALARS[scalar].size * WIDTHS[width].size;
    }
    return 0;
}

uint32_t builtin_name_size(const char *name)
{
    return builtin_type_size((struct span){&(struct source){.bytes = name}, 0, (uint32_t)strlen(name)});
}
