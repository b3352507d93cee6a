#include "frontend/pruning.h"

struct pruning {
    GHashTable *dropped; /* roots, and then their symbols too */
    GPtrArray *kept;
};

static void keep_named(struct pruning *pruning, const struct node *node)
{
    struct node *root = node->symbol ? node->symbol->definition : NULL;
    while (root && root->parent)
        root = root->parent;
    if (root && g_hash_table_remove(pruning->dropped, root))
        g_ptr_array_add(pruning->kept, root);
    for (unsigned i = 0; i < node->count; i++)
        keep_named(pruning, node->children[i]);
}

static struct node *copy_tree(struct arena *arena, const struct node *node, struct node *parent)
{
    struct node *copy = ARENA_NEW(arena, struct node);
    *copy = *node;
    copy->parent = parent;
    if (node->symbol && node->symbol->definition == node)
        node->symbol->definition = copy;
    copy->children = node->count ? ARENA_ARRAY(arena, struct node *, node->count) : NULL;
    for (unsigned i = 0; i < node->count; i++)
        copy->children[i] = copy_tree(arena, node->children[i], copy);
    return copy;
}

static void forget_definitions(struct pruning *pruning, const struct node *node)
{
    if (node->symbol && node->symbol->definition == node) {
        node->symbol->definition = NULL;
        g_hash_table_add(pruning->dropped, node->symbol);
    }
    for (unsigned i = 0; i < node->count; i++)
        forget_definitions(pruning, node->children[i]);
}

static void remove_dropped(const struct pruning *pruning, GPtrArray *list)
{
    int kept = 0;
    FOR_EACH (void *, item, list)
        if (!g_hash_table_contains(pruning->dropped, item))
            list->pdata[kept++] = item;
    g_ptr_array_set_size(list, kept);
}

void prune_spares(struct arena *arena, struct unit *unit, const GPtrArray *spares, GHashTable *needed)
{
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    struct pruning pruning = {dropped, kept};
    FOR_EACH (struct node *, root, spares) {
        if (g_hash_table_contains(needed, &root->expansion))
            g_ptr_array_add(kept, root);
        else
            g_hash_table_add(dropped, root);
    }
    FOR_EACH (const struct node *, root, kept)
        keep_named(&pruning, root);
    FOR_EACH (struct node *, root, spares) {
        unsigned position = 0;
        if (g_hash_table_contains(dropped, root)) {
            forget_definitions(&pruning, root);
            unit_omit(arena, unit, root->expansion);
        } else if (g_ptr_array_find(unit->roots, root, &position)) {
            unit->roots->pdata[position] = copy_tree(arena, root, NULL);
        }
    }
    remove_dropped(&pruning, unit->roots);
    remove_dropped(&pruning, unit->symbols);
}

void unit_omit(struct arena *arena, struct unit *unit, struct span text)
{
    struct span *span = ARENA_NEW(arena, struct span);
    *span = text;
    g_ptr_array_add(unit->omitted, span);
}
