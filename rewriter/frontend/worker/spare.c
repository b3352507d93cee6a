/* Finds the functions of headers that a unit does not use. In a project of large headers they are most of every unit.
 */
#include "frontend/worker/lowering.h"

#include <string.h>

/* Fewer nodes than this cost less to hold than to tell apart. */
enum { LEAST_SPARE_NODES = 2000 };

struct root_usage {
    struct arena *arena;
    GHashTable *met;     /* roots and types */
    GPtrArray *roots;    /* those that are used */
    GHashTable *implied; /* a record's name -> its methods that run without being named */
};

static void use_root(struct root_usage *usage, struct node *root)
{
    if (root && root->kind == NODE_FUNCTION && g_hash_table_add(usage->met, root))
        g_ptr_array_add(usage->roots, root);
}

static void use_type(struct root_usage *usage, struct type *first)
{
    if (!first || g_hash_table_contains(usage->met, first))
        return;
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    g_ptr_array_add(types, first);
    FOR_EACH (struct type *, type, types) {
        if (!g_hash_table_add(usage->met, type))
            continue;
        FOR_EACH (struct node *, method, g_hash_table_lookup(usage->implied, type->name))
            use_root(usage, method);
        if (type->element)
            g_ptr_array_add(types, type->element);
        FOR_EACH (struct type *, argument, type->arguments)
            g_ptr_array_add(types, argument);
        FOR_EACH (struct type *, base, type->bases)
            g_ptr_array_add(types, base);
        FOR_EACH (struct symbol *, field, type->fields)
            g_ptr_array_add(types, field->type);
    }
}

static void use_node(struct root_usage *usage, const struct node *node)
{
    use_type(usage, node->type);
    if (node->symbol) {
        use_type(usage, node->symbol->owner);
        use_root(usage, node->symbol->definition);
    }
    for (unsigned i = 0; i < node->count; i++)
        use_node(usage, node->children[i]);
}

/* Adds the functions that it names to the set, and returns how many nodes it has. */
static unsigned survey(const struct node *node, GHashTable *named)
{
    unsigned size = 1;
    if (named && node->kind != NODE_FUNCTION && node->symbol)
        g_hash_table_add(named, node->symbol);
    for (unsigned i = 0; i < node->count; i++)
        size += survey(node->children[i], named);
    return size;
}

/* The language calls these unasked, and only a library's template instantiates what the project does not name. */
static bool is_implied(const struct symbol *function, GHashTable *named)
{
    return function->is_constructor || function->is_destructor || function->is_virtual ||
           g_str_has_prefix(function->name, "operator") || strcmp(function->name, "begin") == 0 ||
           strcmp(function->name, "end") == 0 || (function->is_instance && !g_hash_table_contains(named, function));
}

static void sort_root(struct root_usage *usage, const struct parse *parse, struct node *root, GHashTable *named)
{
    const struct symbol *symbol = root->symbol;
    bool is_unasked = is_implied(symbol, named);
    if (root->kind != NODE_FUNCTION || root->expansion.source == parse->unit->source ||
        g_hash_table_contains(parse->exported, symbol) || (is_unasked && !symbol->owner)) {
        g_hash_table_add(usage->met, root);
        g_ptr_array_add(usage->roots, root);
    } else if (is_unasked) {
        g_ptr_array_add(table_list(usage->arena, usage->implied, symbol->owner->name), root);
    }
}

GHashTable *find_spares(const struct parse *parse)
{
    struct arena *arena = parse->arena;
    const struct unit *unit = parse->unit;
    if (unit->language == LANGUAGE_OPENCL)
        return NULL;
    GHashTable *named = arena_table(arena), *spares = arena_table(arena);
    FOR_EACH (const struct node *, root, unit->roots)
        survey(root, named);
    struct root_usage usage = {arena, arena_table(arena), arena_list(arena), arena_table(arena)};
    FOR_EACH (struct node *, root, unit->roots)
        sort_root(&usage, parse, root, named);
    FOR_EACH (const struct node *, root, usage.roots)
        use_node(&usage, root);
    unsigned size = 0;
    FOR_EACH (struct node *, root, unit->roots)
        if (!g_hash_table_contains(usage.met, root) && g_hash_table_add(spares, root))
            size += survey(root, NULL);
    return size >= LEAST_SPARE_NODES ? spares : NULL;
}
