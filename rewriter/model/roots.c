#include "model/roots.h"

#include "model/node.h"

struct tree_block {
    struct node *nodes;
    struct node **children;
};

static unsigned tree_size(const struct node *node)
{
    unsigned size = 1;
    for (unsigned i = 0; i < node->count; i++)
        size += tree_size(node->children[i]);
    return size;
}

static struct node *copy_tree(struct tree_block *block, const struct node *node, struct node *parent)
{
    struct node *copy = block->nodes++;
    *copy = *node;
    copy->parent = parent;
    if (node->symbol && node->symbol->definition == node)
        node->symbol->definition = copy;
    copy->children = node->count ? block->children : NULL;
    block->children += node->count;
    for (unsigned i = 0; i < node->count; i++)
        copy->children[i] = copy_tree(block, node->children[i], copy);
    return copy;
}

void roots_adopt(struct arena *arena, struct unit *unit)
{
    unit->blocks =
        arena_adopt(arena, g_hash_table_new_full(NULL, NULL, g_free, NULL), (GDestroyNotify)g_hash_table_unref);
    for (unsigned i = 0; i < unit->roots->len; i++) {
        unsigned size = tree_size(unit->roots->pdata[i]);
        struct node *nodes = g_malloc_n(size, sizeof(struct node) + sizeof(struct node *));
        struct tree_block block = {nodes, (struct node **)(nodes + size)};
        g_hash_table_add(unit->blocks, unit->roots->pdata[i] = copy_tree(&block, unit->roots->pdata[i], NULL));
    }
}

static void add_parts(struct node *node, GHashTable *gone)
{
    if (node->symbol && node->symbol->definition == node) {
        node->symbol->definition = NULL;
        g_hash_table_add(gone, node->symbol);
    }
    if (!node->parent || node->kind == NODE_UNSEEN)
        g_hash_table_add(gone, node);
    for (unsigned i = 0; i < node->count; i++)
        add_parts(node->children[i], gone);
}

static void remove_gone(GPtrArray *list, GHashTable *gone)
{
    int kept = 0;
    FOR_EACH (void *, item, list)
        if (!g_hash_table_contains(gone, item))
            list->pdata[kept++] = item;
    if (list)
        g_ptr_array_set_size(list, kept);
}

void roots_drop(struct unit *unit, GHashTable *dropped)
{
    g_autoptr(GHashTable) gone = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct node *, root, unit->roots) {
        if (!g_hash_table_contains(dropped, root))
            continue;
        add_parts(root, gone);
        if (root->unit->blocks)
            g_hash_table_remove(root->unit->blocks, root);
    }
    remove_gone(unit->roots, gone);
    remove_gone(unit->symbols, gone);
    remove_gone(unit->unseen, gone);
    FOR_EACH (struct unit *, build, unit->builds) {
        remove_gone(build->roots, gone);
        remove_gone(build->symbols, gone);
    }
}

void unit_omit(struct arena *arena, struct unit *unit, struct span text)
{
    struct span *span = ARENA_NEW(arena, struct span);
    *span = text;
    g_ptr_array_add(unit->omitted, span);
}
