/* Names for new variables. They are checked by token, so inactive branches and macros count. */
#include "edit/statement.h"
#include "model/token.h"

#include <string.h>

/* The function around a node; for a lambda, the function that it is written in, whose variables it may capture. */
static struct span scope_of(const struct node *inside)
{
    const struct node *function = node_function(inside);
    struct span scope = function ? function->expansion : inside->expansion;
    FOR_EACH (struct node *, root, inside->unit->roots)
        if (span_contains(root->expansion, scope))
            scope = root->expansion;
    return scope;
}

/* As a macro, or in the body of one that does not have a parameter of that name. */
static bool is_named_by_directive(struct source *source, const char *name)
{
    if (!memmem(source->bytes, source->size, name, strlen(name)))
        return false;
    const struct token *parameters_end = NULL;
    bool is_parameter = false;
    FOR_EACH_TOKEN (token, source) {
        if (token->starts_directive) {
            const struct token *macro = token_next(token_next(token)), *open = token_next(macro);
            parameters_end = token_is(open, "(") && open->span.begin == macro->span.end ? token_partner(open) : NULL;
            is_parameter = false;
        } else if (token->in_directive && token_is(token, name)) {
            is_parameter |= parameters_end && token < parameters_end && !token_is(token_previous(token), "define");
            if (!is_parameter)
                return true;
        }
    }
    return false;
}

static bool is_taken(const struct node *inside, const char *name)
{
    if (span_has_word(scope_of(inside), name))
        return true;
    FOR_EACH (struct symbol *, symbol, inside->unit->symbols)
        if (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_PARAMETER && symbol->kind != SYMBOL_FIELD &&
            g_strcmp0(symbol->name, name) == 0)
            return true;
    FOR_EACH (struct source *, source, inside->unit->sources)
        if (is_named_by_directive(source, name))
            return true;
    return false;
}

static const char *candidate(const struct node *inside, const char *wanted, int number)
{
    return number == 1 ? wanted : arena_printf(inside->expansion.source->arena, "%s%d", wanted, number);
}

const char *name_unused(const struct node *inside, const char *wanted)
{
    int number = 1;
    while (is_taken(inside, candidate(inside, wanted, number)))
        number++;
    return candidate(inside, wanted, number);
}

const char *name_fresh(GHashTable *names, const struct node *owner, const char *wanted)
{
    struct span scope = scope_of(owner);
    const struct span *place = owner->place == PLACE_ARGUMENT ? &owner->spelling : &owner->expansion;
    for (int number = 1;; number++) {
        const char *name = candidate(owner, wanted, number);
        char *entry = arena_printf(scope.source->arena, "%s:%u:%s", scope.source->path, scope.begin, name);
        const struct span *holder = g_hash_table_lookup(names, entry);
        if (holder ? span_equal(*holder, *place) : !is_taken(owner, name)) {
            g_hash_table_insert(names, entry, (void *)place);
            return name;
        }
    }
}
