#include "proofs/alignment/spelling.h"

#include <string.h>

static void index_node(struct spellings *spellings, struct node *node)
{
    struct arena *arena = spellings->project->arena;
    bool may_be_edited =
        node->type && (node->type->kind == TYPE_POINTER || node->type->kind == TYPE_ARRAY || node->kind == NODE_PAREN ||
                       node->kind == NODE_INDEX || node->kind == NODE_SWIZZLE || node->op == OP_DEREFERENCE);
    if (may_be_edited && node->place != PLACE_NONE)
        g_ptr_array_add(table_list(arena, spellings->instances, &node->spelling), node);
    if (node->name.source)
        g_ptr_array_add(table_list(arena, spellings->named, &node->name), node);
}

struct spellings *spellings_new(struct project *project)
{
    struct arena *arena = project->arena;
    struct spellings *spellings = ARENA_NEW(arena, struct spellings);
    *spellings =
        (struct spellings){project, arena_list(arena), span_table(arena), span_table(arena), arena_table(arena)};
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        list_merge(spellings->units, text->units);
    FOR_EACH (const struct unit *, unit, spellings->units)
        FOR_EACH (struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                index_node(spellings, node);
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

bool spellings_cover_macro(const struct spellings *spellings, struct span token)
{
    FOR_EACH (const struct unit *, unit, spellings->units)
        if (list_has(unit->sources, token.source) && !unit_skips(unit, token))
            return true;
    return false;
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

struct span directive_around(struct span span)
{
    const struct token *first = token_from(span.source, span.begin), *last = first;
    if (!first || !first->in_directive)
        return (struct span){0};
    while (!first->starts_directive && token_previous(first))
        first = token_previous(first);
    for (const struct token *next; (next = token_next(last)) && next->in_directive && !next->starts_directive;)
        last = next;
    return span_join(first->span, last->span);
}

int conditional_nesting(const struct token *hash)
{
    const struct token *keyword = hash->starts_directive ? token_next(hash) : NULL;
    if (token_is(keyword, "if") || token_is(keyword, "ifdef") || token_is(keyword, "ifndef"))
        return 1;
    return token_is(keyword, "endif") ? -1 : 0;
}

bool opens_guard(const struct token *hash)
{
    const struct token *keyword = token_next(hash), *tested = token_next(keyword);
    const struct token *define = token_next(token_next(tested)), *defined = token_next(define);
    if (!token_is(keyword, "ifndef") || !token_is(define, "define") || !defined)
        return false;
    return token_is(defined, span_text(tested->span)) && directive_around(defined->span).end == defined->span.end;
}
