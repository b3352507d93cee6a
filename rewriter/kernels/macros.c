#include "kernels/macros.h"

#include "model/path.h"

#include <string.h>

enum { LONGEST_NAME = 127, DEEPEST_STAMP = 8 };

struct macros {
    struct arena *arena;
    GHashTable *by_name;
    GHashTable *stamping; /* by the list of a name's definitions, what is_stamping_macro found */
};

struct macros *macros_new(struct arena *arena)
{
    struct macros *macros = ARENA_NEW(arena, struct macros);
    *macros = (struct macros){arena, arena_text_table(arena), arena_table(arena)};
    return macros;
}

void nesting_step(struct nesting *nesting, const struct token *token)
{
    nesting->conditions += directive_starts(token, DIRECTIVE_IF) - directive_starts(token, DIRECTIVE_ENDIF);
    if (token->in_directive)
        return;
    nesting->brackets += token_is_any(token, "{ (") - token_is_any(token, "} )");
    nesting->is_in_enum = token_is(token, "enum") || (nesting->is_in_enum && !token_is_any(token, "} ; )"));
}

bool nesting_is_file_scope(const struct nesting *nesting)
{
    return nesting->brackets <= 0 || nesting->is_in_enum;
}

void macros_add(struct macros *macros, struct source *source)
{
    g_hash_table_remove_all(macros->stamping);
    FOR_EACH (struct macro *, macro, source_macros(source))
        g_ptr_array_add(table_list(macros->arena, macros->by_name, macro->name), macro);
}

const GPtrArray *macros_named(const struct macros *macros, const struct token *word)
{
    char name[LONGEST_NAME + 1];
    size_t size = word ? word->span.end - word->span.begin : 0;
    if (!word || word->kind != TOKEN_WORD || size > LONGEST_NAME)
        return NULL;
    memcpy(name, word->span.source->bytes + word->span.begin, size);
    name[size] = '\0';
    return g_hash_table_lookup(macros->by_name, name);
}

const struct macro *macro_nearest(const struct macros *macros, const struct token *word)
{
    const struct macro *best = NULL;
    unsigned best_closeness = 0;
    FOR_EACH (const struct macro *, macro, macros_named(macros, word)) {
        const struct source *home = macro->whole.source, *user = word->span.source;
        unsigned closeness = home == user ? UINT_MAX : path_closeness(home->path, user->path);
        bool is_later_in_force = home == user && macro->whole.begin < word->span.begin;
        if (!best || closeness > best_closeness || is_later_in_force) {
            best = macro;
            best_closeness = closeness;
        }
    }
    return best;
}

static bool stamps(const struct macros *macros, const struct token *word, int depth)
{
    void *definitions = (void *)macros_named(macros, word), *found = NULL;
    if (!definitions || depth > DEEPEST_STAMP ||
        g_hash_table_lookup_extended(macros->stamping, definitions, NULL, &found))
        return found;
    g_hash_table_insert(macros->stamping, definitions, NULL);
    FOR_EACH (const struct macro *, macro, definitions) {
        struct span body = macro->parameters ? macro->body : (struct span){0};
        FOR_EACH_TOKEN_IN (token, body) {
            if ((token_is_any(token, "__kernel kernel") && span_has_word(macro->body, "void")) ||
                stamps(macros, token, depth + 1)) {
                g_hash_table_insert(macros->stamping, definitions, definitions);
                return true;
            }
        }
    }
    return false;
}

bool is_stamping_macro(const struct macros *macros, const struct token *word)
{
    return stamps(macros, word, 0);
}
