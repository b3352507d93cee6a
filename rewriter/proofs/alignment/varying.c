#include "proofs/alignment/varying.h"
#include "proofs/alignment/describe.h"

#include <string.h>

/* A #define or typedef. */
struct alias {
    const char *name;
    struct span body;
    bool is_conditional;
};

/* The names that -D options, macros and typedefs give a unit. */
struct words {
    GHashTable *varying;
    GHashTable *qualifiers; /* those that stand for `__global` or the like */
};

static bool holds(GHashTable *words, const struct token *token)
{
    if (token->kind != TOKEN_WORD)
        return false;
    g_autofree char *word =
        g_strndup(token->span.source->bytes + token->span.begin, token->span.end - token->span.begin);
    return g_hash_table_contains(words, word);
}

static bool mentions(GHashTable *words, struct span span)
{
    FOR_EACH_TOKEN_IN (token, span)
        if (holds(words, token))
            return true;
    return false;
}

static struct alias read_alias(const struct token *keyword)
{
    const struct token *name = token_next(keyword), *token = name;
    if (!name)
        return (struct alias){0};
    if (token_is(keyword, "define"))
        return (struct alias){span_text(name->span), directive_around(name->span), false};
    for (; token && !token_is(token, ";"); token = token_next(token)) {
        if (token->kind == TOKEN_WORD && !token_is(token, "__attribute__"))
            name = token;
        else if (token_is(token, "(") || token_is(token, "{") || token_is(token, "["))
            token = token_partner(token);
    }
    return token ? (struct alias){span_text(name->span), span_join(keyword->span, token->span), false}
                 : (struct alias){0};
}

static void read_aliases(struct source *source, GArray *aliases)
{
    int depth = 0, conditional_from = 0;
    FOR_EACH_TOKEN (token, source) {
        int change = conditional_nesting(token);
        depth += change;
        if (change > 0 && !conditional_from && !opens_guard(token))
            conditional_from = depth;
        if (depth < conditional_from)
            conditional_from = 0;
        const struct token *keyword = token->starts_directive ? token_next(token) : token;
        if (!token_is(keyword, token->starts_directive ? "define" : "typedef"))
            continue;
        struct alias alias = read_alias(keyword);
        alias.is_conditional = conditional_from > 0;
        if (alias.name)
            g_array_append_val(aliases, alias);
    }
}

static bool is_only_qualifiers(const struct words *words, const struct alias *alias)
{
    unsigned count = 0, qualifiers = 0;
    FOR_EACH_TOKEN_IN (token, alias->body) {
        count++;
        qualifiers += holds(words->qualifiers, token) && !token_is(token, alias->name);
    }
    const unsigned leading = 3; /* # define NAME */
    return qualifiers && count == qualifiers + leading;
}

/* A header that is included once for each type has the macro for it defined anew in between. */
static void mark_redefined(GArray *aliases)
{
    g_autoptr(GHashTable) bodies = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < aliases->len; i++) {
        struct alias *alias = &g_array_index(aliases, struct alias, i);
        const struct span *earlier = g_hash_table_lookup(bodies, alias->name);
        if (earlier && !span_is(alias->body, span_text(*earlier)))
            alias->is_conditional = true;
        g_hash_table_insert(bodies, (void *)alias->name, &alias->body);
    }
}

static void spread_aliases(struct words *words, const GArray *aliases)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = 0; i < aliases->len; i++) {
            const struct alias *alias = &g_array_index(aliases, struct alias, i);
            if (is_only_qualifiers(words, alias))
                grew |= g_hash_table_add(words->qualifiers, (void *)alias->name);
            else if (alias->is_conditional || mentions(words->varying, alias->body))
                grew |= g_hash_table_add(words->varying, (void *)alias->name);
        }
    }
}

static const struct words *words_of(struct spellings *spellings, const struct unit *unit)
{
    static const char *const QUALIFIERS[] = {"const", "__global", "global", "__generic", "generic", "static", "inline"};
    struct words *words = g_hash_table_lookup(spellings->words, unit);
    if (words)
        return words;
    struct arena *arena = spellings->project->arena;
    words = ARENA_NEW(arena, struct words);
    *words = (struct words){arena_text_table(arena), arena_text_table(arena)};
    g_hash_table_insert(spellings->words, (void *)unit, words);
    for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++)
        g_hash_table_add(words->qualifiers, (void *)QUALIFIERS[i]);
    FOR_EACH (const char *, flag, unit->flags)
        if (g_str_has_prefix(flag, "-D"))
            g_hash_table_add(words->varying, arena_copy(arena, flag + 2, strcspn(flag + 2, "=(")));

    g_autoptr(GArray) aliases = g_array_new(FALSE, FALSE, sizeof(struct alias));
    FOR_EACH (struct source *, source, unit->sources)
        read_aliases(source, aliases);
    mark_redefined(aliases);
    spread_aliases(words, aliases);
    return words;
}

struct node *pointer_source(const struct node *pointer)
{
    for (;;) {
        pointer = node_unparen(pointer);
        if (pointer->kind != NODE_BINARY || (pointer->op != OP_ADD && pointer->op != OP_SUBTRACT))
            return (struct node *)pointer;
        pointer = node_child(pointer, node_child(pointer, 0)->type->kind == TYPE_INTEGER);
    }
}

struct span cast_type_span(const struct node *cast)
{
    const struct token *open =
        cast->place == PLACE_NONE ? NULL : token_from(cast->spelling.source, cast->spelling.begin);
    const struct token *close = token_is(open, "(") ? token_partner(open) : NULL;
    if (!close || close->span.end >= cast->spelling.end)
        return (struct span){0};
    return span_join(token_next(open)->span, token_previous(close)->span);
}

/* The declaration that a name is in, up to the name: for a later declarator, the earlier ones too. */
static struct span declared_type_span(const struct symbol *symbol)
{
    const struct token *last = symbol ? token_before(symbol->at.source, symbol->at.begin) : NULL, *first = NULL;
    for (const struct token *token = last; token && token->in_directive == last->in_directive;
         token = token_previous(token)) {
        bool ends_list = token_is(token, ",") && symbol->kind == SYMBOL_PARAMETER;
        if (ends_list || token_is(token, "(") || token_is(token, ";") || token_is(token, "{") || token_is(token, "}") ||
            token_is(token, "define"))
            break;
        if (token_is(token, ")") && !(token = token_partner(token)))
            return (struct span){0};
        first = token;
    }
    return first ? span_join(first->span, last->span) : (struct span){0};
}

/* The cast, name, member or call that says what a pointer expression points at. */
static const struct node *type_giver(const struct node *pointer)
{
    for (;;) {
        pointer = pointer_source(pointer);
        if (pointer->kind == NODE_CAST || pointer->symbol || !pointer->count)
            return pointer;
        bool is_last = pointer->kind == NODE_CHOICE || pointer->op == OP_COMMA;
        pointer = node_child(pointer, is_last ? pointer->count - 1 : 0);
    }
}

static bool is_macro_parameter(const struct token *token)
{
    struct span directive = directive_around(token->span);
    const struct token *name = token_next(token_next(token_from(directive.source, directive.begin)));
    const struct token *open = token_next(name);
    if (token->kind != TOKEN_WORD || !token_is(open, "(") || open->span.begin != name->span.end || !token_partner(open))
        return false;
    return span_has_word(span_join(open->span, token_partner(open)->span), span_text(token->span));
}

/* Where a macro writes the type, any varying word that the invocation holds may choose it, except in a number. */
static bool invocation_varies(GHashTable *words, const struct node *giver)
{
    const struct node *written = giver->kind == NODE_CAST || !giver->symbol ? giver : giver->symbol->definition;
    if (!written)
        return false;
    FOR_EACH_TOKEN_IN (token, written->expansion) {
        bool is_number = false;
        for (const struct node *node = written; node && holds(words, token); node = node_next(node, written))
            is_number |= node->type && node->type->kind == TYPE_INTEGER && span_contains(node->spelling, token->span);
        if (holds(words, token) && !is_number)
            return true;
    }
    return false;
}

/* Reads the words before the first `*`. A built-in type's name among them settles the matter. */
static void read_type(struct written_type *type, const struct words *words, bool is_same_macro)
{
    g_autoptr(GString) text = g_string_new("");
    bool is_builtin = false, has_star = false;
    int depth = 0;
    FOR_EACH_TOKEN_IN (token, type->at) {
        if ((has_star = depth == 0 && token_is(token, "*")))
            break;
        depth += token_is(token, "(") - token_is(token, ")");
        if (holds(words->qualifiers, token))
            continue;
        bool varies = holds(words->varying, token) || (is_same_macro && is_macro_parameter(token));
        type->varies |= varies;
        is_builtin |= !varies && depth == 0 && builtin_type_size(token->span) && !token_is(token_next(token), "##");
        bool is_apart = text->len && token->span.begin > token_previous(token)->span.end;
        g_string_append_printf(text, "%s%s", is_apart ? " " : "", span_text(token->span));
    }
    type->varies &= !is_builtin;
    if (type->varies && has_star)
        type->text = arena_copy(type->at.source->arena, text->str, text->len);
}

static bool has_macro_parameter(struct span span)
{
    FOR_EACH_TOKEN_IN (token, span)
        if (is_macro_parameter(token))
            return true;
    return false;
}

struct written_type written_pointee(struct spellings *spellings, const struct node *pointer, struct span place)
{
    const struct words *words = words_of(spellings, pointer->unit);
    const struct node *giver = type_giver(pointer);
    struct written_type type = {.at = giver->kind == NODE_CAST ? cast_type_span(giver)
                                                               : declared_type_span(giver->symbol)};
    bool is_same_macro = type.at.source && span_contains(directive_around(type.at), place);
    if (type.at.source && (is_same_macro || !has_macro_parameter(type.at)))
        read_type(&type, words, is_same_macro);
    else
        type.varies = invocation_varies(words->varying, giver) || (type.at.source && mentions(words->varying, type.at));
    return type;
}
