#include "frontend/pruning.h"

#include "model/roots.h"

struct pruning {
    GHashTable *dropped;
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
    FOR_EACH (const struct node *, root, spares)
        if (g_hash_table_contains(dropped, root))
            unit_omit(arena, unit, root->expansion);
    roots_drop(unit, dropped);
}
