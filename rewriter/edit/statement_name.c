/* Names for new variables. They are checked by token, so inactive branches, macros and #pragmas count. */
#include "edit/statement.h"
#include "model/directive.h"

#include <string.h>

/* The function around a node; for a lambda, the function that it is written in, whose variables it may capture. */
static struct span scope_of(GHashTable *names, const struct node *inside)
{
    const struct node *function = node_function(inside) ? node_function(inside) : inside;
    g_autofree char *key = g_strdup_printf("scope %p", (void *)function);
    const struct span *scope = g_hash_table_lookup(names, key);
    if (scope)
        return *scope;
    scope = &function->expansion;
    bool is_inner = function->symbol && function->symbol->is_method;
    FOR_EACH (struct node *, root, is_inner ? inside->unit->roots : NULL)
        if (span_contains(root->expansion, *scope))
            scope = &root->expansion;
    g_hash_table_insert(names, arena_printf(scope->source->arena, "%s", key), (void *)scope);
    return *scope;
}

static void add_words(GHashTable *words, struct span span, const struct macro *macro)
{
    bool is_variadic;
    FOR_EACH_TOKEN_IN (token, span)
        if (token->kind == TOKEN_WORD && !(macro && macro_parameter(macro, token, &is_variadic) >= 0))
            g_hash_table_add(words, (void *)token_name(token));
}

static void add_words_of_unit(GHashTable *words, const struct unit *unit)
{
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        if (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_PARAMETER && symbol->kind != SYMBOL_FIELD &&
            symbol->name)
            g_hash_table_add(words, (void *)symbol->name);
    FOR_EACH (struct source *, source, unit->sources)
        FOR_EACH (const struct directive *, directive, source_directives(source))
            add_words(words, directive->operands, directive->macro);
    FOR_EACH (const char *, flag, unit->flags) {
        const char *name = g_str_has_prefix(flag, "-D") ? flag + 2 : flag;
        g_hash_table_add(words, arena_copy(unit->source->arena, name, strcspn(name, "=(")));
    }
}

/* The set of words that is kept under a key, and whether it is still to be filled. */
static GHashTable *words_under(GHashTable *names, struct arena *arena, const char *key, bool *is_new)
{
    *is_new = !g_hash_table_contains(names, key);
    if (*is_new)
        g_hash_table_insert(names, arena_printf(arena, "%s", key), arena_text_table(arena));
    return g_hash_table_lookup(names, key);
}

static bool is_taken(GHashTable *names, const struct node *inside, const char *name)
{
    struct span scope = scope_of(names, inside);
    g_autofree char *scope_key = g_strdup_printf("words %p %u", (void *)scope.source, scope.begin),
                    *unit_key = g_strdup_printf("words %p", (void *)inside->unit);
    bool is_new;
    GHashTable *local = words_under(names, scope.source->arena, scope_key, &is_new);
    if (is_new)
        add_words(local, scope, NULL);
    GHashTable *global = words_under(names, scope.source->arena, unit_key, &is_new);
    if (is_new)
        add_words_of_unit(global, inside->unit);
    return g_hash_table_contains(local, name) || g_hash_table_contains(global, name);
}

static const char *candidate(const struct node *inside, const char *wanted, int number)
{
    return number == 1 ? wanted : arena_printf(inside->expansion.source->arena, "%s%d", wanted, number);
}

const char *name_unused(GHashTable *names, const struct node *inside, const char *wanted)
{
    int number = 1;
    while (is_taken(names, inside, candidate(inside, wanted, number)))
        number++;
    return candidate(inside, wanted, number);
}

const char *name_fresh(GHashTable *names, const struct node *owner, const char *wanted)
{
    struct span scope = scope_of(names, owner);
    const struct span *place = owner->place == PLACE_ARGUMENT ? &owner->spelling : &owner->expansion;
    for (int number = 1;; number++) {
        const char *name = candidate(owner, wanted, number);
        char *entry = arena_printf(scope.source->arena, "%s:%u:%s", scope.source->path, scope.begin, name);
        const struct span *holder = g_hash_table_lookup(names, entry);
        if (holder ? span_equal(*holder, *place) : !is_taken(names, owner, name)) {
            g_hash_table_insert(names, entry, (void *)place);
            return name;
        }
    }
}
