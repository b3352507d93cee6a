#include "model/token.h"

#include <string.h>

/* The token at an index, or the nearest one in a direction that is no comment. */
static const struct token *seek(struct source *source, size_t index, int direction)
{
    size_t count;
    const struct token *tokens = source_tokens(source, &count);
    while (index < count && tokens[index].kind == TOKEN_COMMENT)
        index += direction;
    return index < count ? &tokens[index] : NULL;
}

static size_t index_from(struct source *source, uint32_t offset)
{
    size_t low = 0, high;
    const struct token *tokens = source_tokens(source, &high);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tokens[middle].span.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct token *token_from(struct source *source, uint32_t offset)
{
    return source ? seek(source, index_from(source, offset), 1) : NULL;
}

const struct token *token_before(struct source *source, uint32_t offset)
{
    return source ? seek(source, index_from(source, offset) - 1, -1) : NULL;
}

static const struct token *neighbour(const struct token *token, int direction)
{
    if (!token)
        return NULL;
    struct source *source = token->span.source;
    return seek(source, token - (const struct token *)source->tokens->data + direction, direction);
}

const struct token *token_next(const struct token *token)
{
    return neighbour(token, 1);
}

const struct token *token_previous(const struct token *token)
{
    return neighbour(token, -1);
}

/* 1 for an opening bracket, -1 for a closing one. */
static int nesting(const struct token *token)
{
    if (!token || token->kind != TOKEN_PUNCTUATION)
        return 0;
    char byte = token->span.source->bytes[token->span.begin];
    return strchr("([{", byte) ? 1 : strchr(")]}", byte) ? -1 : 0;
}

const struct token *token_partner(const struct token *bracket)
{
    int direction = nesting(bracket), depth = 0;
    for (const struct token *token = bracket; direction && token; token = neighbour(token, direction)) {
        if (bracket->in_directive && (!token->in_directive || token->starts_directive))
            return NULL;
        if (token->in_directive == bracket->in_directive && (depth += nesting(token)) == 0)
            return token;
    }
    return NULL;
}

GArray *token_arguments(const struct token *open)
{
    const struct token *close = nesting(open) > 0 ? token_partner(open) : NULL;
    if (!close)
        return NULL;
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(struct span));
    struct span argument = {0};
    int depth = 0;
    for (const struct token *token = token_next(open); token; token = token_next(token)) {
        bool counts = token->in_directive == open->in_directive;
        if (token == close || (counts && depth == 0 && token_is(token, ","))) {
            struct span found = argument.source ? argument : span_start(token->span);
            if (token != close || argument.source || arguments->len)
                g_array_append_val(arguments, found);
            if (token == close)
                break;
            argument = (struct span){0};
            continue;
        }
        depth += counts ? nesting(token) : 0;
        argument = argument.source ? span_join(argument, token->span) : token->span;
    }
    return arguments;
}

/* Searches the bytes first, since the span may be a whole file. */
bool span_has_word(struct span span, const char *word)
{
    size_t size = strlen(word);
    const char *bytes = span.source ? span.source->bytes : NULL;
    for (uint32_t from = span.begin; bytes && size && from < span.end;) {
        const char *found = memmem(bytes + from, span.end - from, word, size);
        const struct token *token = found ? token_from(span.source, found - bytes) : NULL;
        if (!token || token->span.begin >= span.end)
            return false;
        if (token->kind == TOKEN_WORD && token_is(token, word))
            return true;
        from = token->span.end;
    }
    return false;
}

bool span_has_directive(struct span span)
{
    FOR_EACH_TOKEN_IN (token, span)
        if (token->starts_directive)
            return true;
    return false;
}

const char *token_name(const struct token *token)
{
    if (token->name)
        return token->name;
    g_autofree char *name =
        g_strndup(token->span.source->bytes + token->span.begin, token->span.end - token->span.begin);
    return ((struct token *)token)->name = g_intern_string(name);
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

bool name_is_any(const char *name, const char *words)
{
    size_t size = strlen(name);
    for (const char *at = words; size && (at = strstr(at, name)); at++)
        if ((at == words || at[-1] == ' ') && (at[size] == ' ' || at[size] == '\0'))
            return true;
    return false;
}

const struct token *token_callee(const struct token *word, unsigned *position)
{
    const struct token *token = token_previous(word), *after = token_next(word);
    token = token_is(token, "&") ? token_previous(token) : token;
    if ((!token_is(token, "(") && !token_is(token, ",")) || (!token_is(after, ")") && !token_is(after, ",")))
        return NULL;
    for (*position = 0; token && !token_is(token, "(") && !token_is(token, ";") && !token_is(token, "{");
         token = token_previous(token)) {
        *position += token_is(token, ",");
        token = token_is(token, ")") ? token_partner(token) : token;
    }
    return token_is(token, "(") ? token_previous(token) : NULL;
}
