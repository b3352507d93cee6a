#include "kernels/macros.h"

#include "model/path.h"

#include <string.h>

enum { LONGEST_NAME = 127 };

struct macros {
    struct arena *arena;
    GHashTable *by_name;
};

struct macros *macros_new(struct arena *arena)
{
    struct macros *macros = ARENA_NEW(arena, struct macros);
    *macros = (struct macros){arena, arena_text_table(arena)};
    return macros;
}

const char *token_name(const struct token *token)
{
    g_autofree char *name =
        g_strndup(token->span.source->bytes + token->span.begin, token->span.end - token->span.begin);
    return g_intern_string(name);
}

const struct token *word_from(struct source *source, uint32_t offset, const char *word)
{
    for (const char *at = source->bytes + offset; *word && (at = strstr(at, word)); at++) {
        const struct token *token = token_from(source, at - source->bytes);
        if (token && token->span.begin == at - source->bytes && token_is(token, word))
            return token;
    }
    return NULL;
}

bool token_is_any(const struct token *token, const char *words)
{
    for (size_t size; token && (size = strcspn(words, " ")) > 0; words += size + (words[size] == ' '))
        if (size == token->span.end - token->span.begin &&
            memcmp(words, token->span.source->bytes + token->span.begin, size) == 0)
            return true;
    return false;
}

void nesting_step(struct nesting *nesting, const struct token *token)
{
    nesting->conditions += directive_opens_conditional(token) - directive_is(token, "endif");
    if (token->in_directive)
        return;
    nesting->brackets += token_is_any(token, "{ (") - token_is_any(token, "} )");
    nesting->is_in_enum = token_is(token, "enum") || (nesting->is_in_enum && !token_is_any(token, "} ; )"));
}

bool nesting_is_file_scope(const struct nesting *nesting)
{
    return nesting->brackets <= 0 || nesting->is_in_enum;
}

struct span directive_span(const struct token *token)
{
    const struct token *first = token, *last = token;
    while (!first->starts_directive)
        first = token_previous(first);
    for (const struct token *next; (next = token_next(last)) && next->in_directive && !next->starts_directive;)
        last = next;
    return span_join(first->span, last->span);
}

bool directive_is(const struct token *token, const char *name)
{
    return token && token->starts_directive && token_is(token_next(token), name) && token_next(token)->in_directive;
}

bool directive_opens_conditional(const struct token *token)
{
    return directive_is(token, "if") || directive_is(token, "ifdef") || directive_is(token, "ifndef");
}

static void add_macro(struct macros *macros, const struct token *hash)
{
    struct span line = directive_span(hash);
    const struct token *name = token_next(token_next(hash));
    if (!name || name->span.begin >= line.end || name->kind != TOKEN_WORD)
        return;
    const struct token *open = token_next(name);
    bool has_parameters = token_is(open, "(") && open->span.begin == name->span.end;
    const struct token *before_body = has_parameters ? token_partner(open) : name;
    if (!before_body)
        return;
    struct macro *macro = ARENA_NEW(macros->arena, struct macro);
    macro->name = token_name(name);
    macro->parameters = has_parameters ? open : NULL;
    macro->whole = span_join(name->span, span_finish(line));
    macro->body = before_body->span.end < line.end ? span_join(token_next(before_body)->span, span_finish(line))
                                                   : span_finish(line);
    g_ptr_array_add(table_list(macros->arena, macros->by_name, macro->name), macro);
}

void macros_add(struct macros *macros, struct source *source)
{
    FOR_EACH_TOKEN (token, source)
        if (directive_is(token, "define"))
            add_macro(macros, token);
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

int macro_parameter(const struct macro *macro, const struct token *word, bool *is_variadic)
{
    if (!macro->parameters || !word || word->kind != TOKEN_WORD)
        return -1;
    const char *name = token_name(word);
    int index = 0;
    for (const struct token *token = token_next(macro->parameters); !token_is(token, ")"); token = token_next(token)) {
        index += token_is(token, ",");
        *is_variadic = token_is(token, "...") || token_is(token_next(token), "...");
        if (token_is(token, name) || (token_is(token, "...") && strcmp(name, "__VA_ARGS__") == 0))
            return index;
    }
    return -1;
}
