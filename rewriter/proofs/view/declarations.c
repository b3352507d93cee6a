#include "proofs/view/declarations.h"

enum { DEEPEST_ALIAS = 8 };

static const GPtrArray *occurrences(const struct unit_words *words, struct source *source, struct span word)
{
    GHashTable *index = g_hash_table_lookup(words->by_source, source);
    if (!index) {
        index = arena_text_table(words->arena);
        g_hash_table_insert(words->by_source, source, index);
        FOR_EACH_TOKEN (token, source)
            if (token->kind == TOKEN_WORD)
                g_ptr_array_add(table_list(words->arena, index, span_text(token->span)), (void *)token);
    }
    return g_hash_table_lookup(index, span_text(word));
}

static int angle_depth(const struct token *token)
{
    return token_is(token, ">") ? 1 : token_is(token, ">>") ? 2 : token_is(token, "<") ? -1 : 0;
}

/* The tokens before a declared name that can be part of its type; no place if there are none. */
static struct span type_before(const struct token *name)
{
    struct span type = {0};
    int depth = 0;
    for (const struct token *token = token_previous(name); token; token = token_previous(token)) {
        bool fits = token->kind == TOKEN_WORD || token_is(token, "::") || token_is(token, "*") ||
                    token_is(token, "&") || token_is(token, "&&") || angle_depth(token) > 0 || depth > 0;
        if (!fits || token->in_directive != name->in_directive || token_is(token, ";") || token_is(token, "{"))
            break;
        depth += angle_depth(token);
        type = type.source ? span_join(token->span, type) : token->span;
    }
    return depth == 0 ? type : (struct span){0};
}

static bool has_word(struct span span)
{
    FOR_EACH_TOKEN_IN (token, span)
        if (token->kind == TOKEN_WORD)
            return true;
    return false;
}

/* In `cl::Buffer a = f(), *b`, the type of `b` is written before `a`. */
static struct span shared_type(const struct token *name)
{
    const struct token *token = token_previous(name);
    while (token_is(token, "*") || token_is(token, "&"))
        token = token_previous(token);
    if (!token_is(token, ","))
        return (struct span){0};
    const struct token *first = token;
    for (; token && !token->in_directive; first = token, token = token_previous(token)) {
        if (token_is(token, ")") || token_is(token, "]") || (token_is(token, "}") && token_is(first, ",")))
            token = token_partner(token);
        else if (token_is(token, ";") || token_is(token, "{") || token_is(token, "}") || token_is(token, "("))
            break;
    }
    const struct token *last = first;
    for (token = first; token && token != name; last = token, token = after_template_arguments(token))
        if (token_is(token, "=") || token_is(token, "(") || token_is(token, "{") || token_is(token, "[") ||
            token_is(token, ","))
            break;
    return type_before(last);
}

static struct span up_to_semicolon(const struct token *first)
{
    const struct token *last = first;
    while (token_next(last) && !token_is(last, ";"))
        last = token_next(last);
    return first ? span_join(first->span, last->span) : (struct span){0};
}

static struct span aliased_type(const struct token *name)
{
    if (token_is(token_previous(name), "using") && token_is(token_next(name), "="))
        return up_to_semicolon(token_next(name));
    struct span type = token_is(token_next(name), ";") ? type_before(name) : (struct span){0};
    return span_has_word(type, "typedef") ? type : (struct span){0};
}

static void collect(const struct unit_words *words, struct span span, GPtrArray *found, int depth)
{
    FOR_EACH_TOKEN_IN (token, span) {
        if (token->kind != TOKEN_WORD || token_is(token_next(token), "::"))
            continue;
        bool is_alias = false, is_qualified = token_is(token_previous(token), "::") && qualified_name(token).source;
        FOR_EACH (struct source *, source, depth < DEEPEST_ALIAS && !is_qualified ? words->unit->sources : NULL) {
            FOR_EACH (const struct token *, other, occurrences(words, source, token->span)) {
                struct span type = aliased_type(other);
                is_alias |= type.source != NULL;
                collect(words, type, found, depth + 1);
            }
        }
        if (!is_alias && (token_is(token, "Buffer") || token_is(token, "Memory")) && qualified_name(token).source)
            list_add_once(found, token);
    }
}

void type_tokens_in(const struct unit_words *words, struct span span, GPtrArray *found)
{
    collect(words, span, found, 0);
}

static void declared_type_tokens(const struct unit_words *words, const struct token *name, GPtrArray *found)
{
    struct span type = type_before(name);
    type_tokens_in(words, has_word(type) ? type : shared_type(name), found);
}

void variable_type_tokens(const struct unit_words *words, const struct symbol *variable, GPtrArray *found)
{
    const struct token *name = token_from(variable->at.source, variable->at.begin);
    if (!token_is(name, variable->name))
        return;
    declared_type_tokens(words, name, found);
    FOR_EACH (struct source *, source, variable->kind == SYMBOL_GLOBAL ? words->unit->sources : NULL)
        FOR_EACH (const struct token *, other, occurrences(words, source, name->span))
            if (span_has_word(type_before(other), "extern") || span_has_word(type_before(other), "static") ||
                token_is(token_previous(other), "::"))
                declared_type_tokens(words, other, found);
}

/* The `(` of the parameter list after a function's name, which may be `operator[]` or `operator()`. */
static const struct token *parameter_list(const struct token *name)
{
    const struct token *token = token_next(name);
    if (token_is(name, "operator"))
        for (token = token_next(token); token && !token_is(token, "(") && !token_is(token, ";");)
            token = token_next(token);
    return token_is(token, "(") && token_partner(token) ? token : NULL;
}

/* Unlike token_arguments, this keeps template arguments together and leaves default values out. */
static struct span parameter_at(const struct token *open, int index, unsigned *count)
{
    const struct token *close = token_partner(open);
    struct span wanted = {0};
    bool in_default = false;
    *count =
        token_next(open) != close && !(token_is(token_next(open), "void") && token_next(token_next(open)) == close);
    for (const struct token *token = token_next(open), *next; token && token->span.begin < close->span.begin;
         token = next) {
        bool is_group = token_is(token, "(") || token_is(token, "{");
        next = is_group     ? token_next(token_partner(token))
               : in_default ? token_next(token)
                            : after_template_arguments(token);
        in_default = token_is(token, "=") || (in_default && !token_is(token, ","));
        if (token_is(token, ","))
            ++*count;
        else if ((int)*count == index + 1 && !in_default && !is_group && next)
            wanted = span_join(wanted.source ? wanted : token->span, token_previous(next)->span);
    }
    return wanted;
}

static struct span trailing_result(const struct token *close)
{
    const struct token *token = token_next(close);
    while (token && token->kind == TOKEN_WORD)
        token = token_next(token);
    if (!token || !token_is(token, "->"))
        return (struct span){0};
    const struct token *last = token;
    while (token_next(last) && !token_is(token_next(last), "{") && !token_is(token_next(last), ";"))
        last = token_next(last);
    return span_join(token->span, last->span);
}

/* A lambda has no name; its parameter list follows its captures. */
static void lambda_result_tokens(const struct unit_words *words, const struct node *function, GPtrArray *found)
{
    const struct node *body = function_body(function);
    const struct token *token = body ? token_before(body->spelling.source, body->spelling.begin) : NULL;
    while (token && !token_is(token, ")") && !token_is(token, "]"))
        token = token_previous(token);
    if (token)
        type_tokens_in(words, trailing_result(token), found);
}

void function_type_tokens(const struct unit_words *words, const struct node *function, int index, GPtrArray *found)
{
    const struct token *own = token_from(function->name.source, function->name.begin);
    if (!own || own->kind != TOKEN_WORD) {
        if (index < 0)
            lambda_result_tokens(words, function, found);
        return;
    }
    FOR_EACH (struct source *, source, words->unit->sources) {
        FOR_EACH (const struct token *, name, occurrences(words, source, own->span)) {
            const struct token *open = parameter_list(name);
            unsigned count = 0;
            if (!open || (token_is(own, "operator") && !token_is(token_next(name), span_text(token_next(own)->span))))
                continue;
            struct span parameter = parameter_at(open, index, &count);
            if (count != function_parameter_count(function))
                continue;
            type_tokens_in(words, index < 0 ? type_before(name) : parameter, found);
            if (index < 0 && token_is(name, "operator"))
                type_tokens_in(words, span_join(name->span, open->span), found);
            if (index < 0 && has_word(type_before(name)))
                type_tokens_in(words, trailing_result(token_partner(open)), found);
        }
    }
}
