/* Entities are matched by name, and functions by their trees, so a build adds only what it does differently. */
#include "facts/coverage/merge.h"

#include "model/roots.h"

#include <string.h>

static bool nodes_match(const struct node *a, const struct node *b)
{
    return a->kind == b->kind && a->op == b->op && a->count == b->count && a->value == b->value &&
           span_equal(a->expansion, b->expansion) && a->text_size == b->text_size &&
           (!a->text_size || memcmp(a->text, b->text, a->text_size) == 0) &&
           (a->symbol ? b->symbol && a->symbol->name == b->symbol->name : !b->symbol) &&
           (a->type ? b->type && a->type->name == b->type->name : !b->type);
}

static bool trees_match(const struct node *a, const struct node *b)
{
    const struct node *other = b;
    FOR_EACH_NODE (node, a) {
        if (!other || !nodes_match(node, other))
            return false;
        other = node_next(other, b);
    }
    return true;
}

static void append_type(GString *text, const struct type *type, unsigned depth)
{
    if (!type || !depth)
        return;
    g_string_append_printf(text, "(%d %s", type->kind, type->name);
    append_type(text, type->element, depth - 1);
    FOR_EACH (const struct type *, argument, type->arguments)
        append_type(text, argument, depth - 1);
}

/* What tells a function or a global from the others of its file in any build; NULL for all else. */
static char *entity_name(const struct symbol *symbol)
{
    bool is_global = symbol->kind == SYMBOL_GLOBAL && !node_function(symbol->definition);
    if (symbol->is_system || (!is_global && symbol->kind != SYMBOL_FUNCTION))
        return NULL;
    GString *name = g_string_new(symbol->key ? symbol->key : symbol->qualified);
    if (!symbol->key && !is_global &&
        (symbol->is_instance || (symbol->definition && symbol->definition->unit->language == LANGUAGE_CXX))) {
        append_type(name, symbol->type, 4);
        append_type(name, symbol->owner, 4);
    }
    return g_string_free(name, FALSE);
}

/* The unit's symbol for each of the build's that it has too. */
static GHashTable *match_symbols(const struct unit *unit, const struct unit *build)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *matches = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct symbol *, symbol, unit->symbols) {
        char *name = symbol->original ? NULL : entity_name(symbol);
        if (name)
            g_hash_table_insert(by_name, name, symbol);
    }
    FOR_EACH (struct symbol *, symbol, build->symbols) {
        g_autofree char *name = entity_name(symbol);
        struct symbol *match = name ? g_hash_table_lookup(by_name, name) : NULL;
        if (match && (match->definition || !symbol->definition))
            g_hash_table_insert(matches, symbol, match);
    }
    return matches;
}

static bool is_new(const struct node *root, GHashTable *matches)
{
    const struct symbol *match = g_hash_table_lookup(matches, root->symbol);
    FOR_EACH (const struct node *, copy, match ? match->copies : NULL)
        if (trees_match(root, copy))
            return false;
    return !match || !trees_match(root, match->definition);
}

/* A lambda names the variables of the function around it, so the two are kept or dropped together. */
static GPtrArray *new_roots(struct arena *arena, const GPtrArray *all, GHashTable *matches)
{
    GPtrArray *kept = arena_list(arena);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    FOR_EACH (struct node *, root, all)
        if (root->symbol && is_new(root, matches))
            g_ptr_array_add(changed, root);
    FOR_EACH (struct node *, root, all) {
        bool is_kept = list_has(changed, root);
        FOR_EACH (const struct node *, other, root->symbol && !type_is_closure(root->symbol->owner) ? changed : NULL)
            is_kept |= type_is_closure(other->symbol->owner) && span_contains(root->expansion, other->expansion);
        if (is_kept && !type_is_closure(root->symbol->owner))
            g_ptr_array_add(kept, root);
    }
    FOR_EACH (struct node *, root, all) {
        bool is_kept = false;
        FOR_EACH (const struct node *, outer, root->symbol && type_is_closure(root->symbol->owner) ? kept : NULL)
            is_kept |= span_contains(outer->expansion, root->expansion);
        if (is_kept) {
            g_ptr_array_add(kept, root);
            g_hash_table_remove(matches, root->symbol);
        }
    }
    return kept;
}

void build_keep_only(struct unit *build, const GPtrArray *kept)
{
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct node *, root, build->roots)
        g_hash_table_add(dropped, root);
    FOR_EACH (struct node *, root, kept)
        g_hash_table_remove(dropped, root);
    roots_drop(build, dropped);
}

void merge_build(struct arena *arena, struct unit *unit, struct unit *build)
{
    g_autoptr(GHashTable) matches = match_symbols(unit, build);
    build->base = unit;
    build_keep_only(build, new_roots(arena, build->roots, matches));
    FOR_EACH (struct node *, root, build->roots) {
        FOR_EACH_NODE (node, root) {
            struct symbol *match = g_hash_table_lookup(matches, node->symbol);
            if (match && node == root) {
                root->symbol->original = match;
                g_ptr_array_add(match->copies = match->copies ? match->copies : arena_list(arena), root);
            }
            if (match && node->kind != NODE_FUNCTION)
                node->symbol = match;
        }
        g_ptr_array_add(unit->roots, root);
    }
    FOR_EACH (struct symbol *, symbol, build->symbols)
        if (!g_hash_table_contains(matches, symbol))
            g_ptr_array_add(unit->symbols, symbol);
}
