/* Each unit lowers the functions of its headers anew. As a linker does, this keeps one of the copies that do the same.
 *
 * A copy serves another unit only if its own is part of every program that the other is in, so programs stay apart.
 * Copies are compared once their unseen code is marked, and so agree in every build. */
#include "facts/link/symbols.h"
#include "model/directive.h"
#include "model/roots.h"

#include <string.h>
#include <xxhash.h>

struct folding {
    struct project *project;
    struct arena *scratch;
    GHashTable *prints;  /* NODE_FUNCTION, type or unit -> uint64_t */
    GHashTable *holders; /* a fingerprint -> the NODE_FUNCTIONs with it that stay */
    GHashTable *served;  /* NODE_FUNCTION -> the one that takes its place */
};

#define MIX(print, ...) XXH3_64bits_withSeed((uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}), print)

/* Gives whether it is new. Until it is finished a fingerprint is like no other, so what is recursive stays. */
static bool start_print(struct folding *folding, const void *subject, uint64_t **print)
{
    *print = g_hash_table_lookup(folding->prints, subject);
    if (*print)
        return false;
    g_hash_table_insert(folding->prints, (void *)subject, *print = ARENA_NEW(folding->scratch, uint64_t));
    **print = MIX(0, (uintptr_t)subject);
    return true;
}

static uint64_t type_print(struct folding *folding, const struct type *type)
{
    uint64_t *known;
    if (!type || !start_print(folding, type, &known))
        return type ? *known : 0;
    uint64_t print = MIX(type_print(folding, type->element), type->kind, (uintptr_t)type->name, (uintptr_t)type->alias,
                         type->size, type->count, type->is_const);
    FOR_EACH (const struct type *, argument, type->arguments)
        print = MIX(print, type_print(folding, argument));
    return *known = print;
}

/* The macros that configure the OpenCL headers say which calls exist, and whether they throw. */
static uint64_t settings_print(struct folding *folding, const struct unit *unit)
{
    uint64_t *print;
    if (!start_print(folding, unit, &print))
        return *print;
    *print = 0;
    FOR_EACH (const char *, flag, unit->flags)
        if (strstr(flag, "CL_") && strchr("DU", flag[1]))
            *print = MIX(*print, (uintptr_t)g_intern_string(flag));
    FOR_EACH (struct source *, source, unit->sources)
        FOR_EACH (const struct macro *, macro, source_macros(source))
            if (g_str_has_prefix(macro->name + strspn(macro->name, "_"), "CL_"))
                *print = MIX(*print, (uintptr_t)macro, unit_skips(unit, macro->whole));
    return *print;
}

static uint64_t function_print(struct folding *folding, const struct node *function);

static uint64_t symbol_print(struct folding *folding, const struct node *function, const struct node *node)
{
    const struct symbol *symbol = node->symbol;
    uint64_t print = MIX(0, symbol->kind, (uintptr_t)symbol->qualified, (uintptr_t)symbol->key);
    if (symbol->kind == SYMBOL_FIELD || (symbol->kind == SYMBOL_GLOBAL && !node->has_value))
        return MIX(print, (uintptr_t)link_identity(folding->project, node->unit, symbol));
    if (symbol->kind != SYMBOL_FUNCTION)
        return MIX(print, symbol->at.begin);
    FOR_EACH (const struct node *, callee, first_definitions(folding->project, node->unit, symbol))
        print = MIX(print, callee == function ? 0 : function_print(folding, callee));
    return print;
}

/* A lambda names the variables of the function around it, so neither can go alone. */
static uint64_t tree_print(struct folding *folding, const struct node *function, const struct node *root)
{
    uint64_t print = MIX(0, root->unit->language, root->unit->base != NULL);
    FOR_EACH_NODE (node, root) {
        bool is_own = node->kind == NODE_LAMBDA || (node == root && type_is_closure(node->symbol->owner));
        print =
            MIX(print, node->kind, node->op, node->count, node->value, (uintptr_t)node->expansion.source,
                node->expansion.begin, (uintptr_t)node->spelling.source, node->spelling.begin,
                node->has_value | node->is_unsettled << 1 | node->is_only_read << 2 | node->is_parsed_elsewhere << 3,
                type_print(folding, node->type), is_own ? (uintptr_t)node : 0,
                node->symbol && node != root ? symbol_print(folding, function, node) : 0);
        if (node->known)
            print = MIX(print, settings_print(folding, root->unit));
        if (node->text_size)
            print = XXH3_64bits_withSeed(node->text, node->text_size, print);
    }
    return print;
}

static bool is_in_header(const struct node *root)
{
    return root->kind == NODE_FUNCTION && function_body(root) && root->expansion.source != root->unit->source;
}

/* Stands for the function in all its builds, and for all that it calls. */
static uint64_t function_print(struct folding *folding, const struct node *function)
{
    uint64_t *known;
    if (!start_print(folding, function, &known) || !is_in_header(function))
        return *known;
    uint64_t print = MIX(tree_print(folding, function, function), (uintptr_t)function->symbol->key);
    FOR_EACH (const struct node *, copy, function->symbol->copies)
        print = MIX(print, tree_print(folding, function, copy));
    return *known = print;
}

static bool may_serve(const struct link *link, const struct unit *holder, const struct unit *user)
{
    FOR_EACH (const struct program *, program, user->programs)
        if (!list_has(holder->programs, program))
            return false;
    return holder != user && !g_hash_table_contains(link->mains, holder);
}

static void find_holder(struct folding *folding, struct node *function)
{
    void *print = (void *)(uintptr_t)function_print(folding, function); // NOLINT(performance-no-int-to-ptr)
    GPtrArray *holders = table_list(folding->scratch, folding->holders, print);
    FOR_EACH (struct node *, holder, holders) {
        if (may_serve(folding->project->link, unit_base(holder->unit), unit_base(function->unit))) {
            g_hash_table_insert(folding->served, function, holder);
            FOR_EACH (struct node *, copy, function->symbol->copies)
                g_hash_table_insert(folding->served, copy, holder);
            return;
        }
    }
    g_ptr_array_add(holders, function);
}

static void hand_over(struct folding *folding, struct unit *unit)
{
    FOR_EACH (struct symbol *, symbol, unit->symbols) {
        struct node *holder = g_hash_table_lookup(folding->served, symbol->definition);
        if (holder) {
            symbol->definition = holder;
            symbol->copies = holder->symbol->copies;
        }
    }
    FOR_EACH (const struct node *, root, unit->roots)
        if (g_hash_table_contains(folding->served, root))
            unit_omit(folding->project->arena, unit, root->expansion);
    roots_drop(unit, folding->served);
}

static int compare_reach(gconstpointer a, gconstpointer b)
{
    return (int)(*(struct unit *const *)b)->programs->len - (int)(*(struct unit *const *)a)->programs->len;
}

bool fold_functions(struct project *project)
{
    struct arena *scratch = arena_new();
    struct folding folding = {project, scratch, arena_table(scratch), arena_table(scratch), arena_table(scratch)};
    GPtrArray *units = arena_list(scratch);
    g_ptr_array_extend(units, project->hosts, NULL, NULL);
    g_ptr_array_sort(units, compare_reach);
    FOR_EACH (const struct unit *, unit, units)
        FOR_EACH (struct node *, root, unit->roots)
            if (is_in_header(root) && root->symbol->definition == root && !root->symbol->original)
                find_holder(&folding, root);
    bool has_folded = g_hash_table_size(folding.served);
    FOR_EACH (struct unit *, unit, has_folded ? units : NULL)
        hand_over(&folding, unit);
    arena_free(scratch);
    return has_folded;
}
