/* Splits a source into tokens. It never fails: a quote that is not closed on its line is one punctuation token, as it
 * may stand in an #error or an inactive branch. */
#include "model/token.h"

#include <string.h>

/* Longest first. */
static const char *const PUNCTUATION[] = {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
                                          "&&",  "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", "::"};
enum { RAW_DELIMITER_LIMIT = 16 };

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (unsigned char)byte >= 0x80;
}

/* The length of a backslash and the line end that it hides, or 0. */
static size_t continuation(const char *at)
{
    if (*at != '\\')
        return 0;
    size_t size = 1 + strspn(at + 1, " \t\r");
    return at[size] == '\n' ? size + 1 : 0;
}

/* In Shift-JIS, Big5 and GBK the second byte of a character can be that of a backslash. */
static bool may_end_character(const char *begin, const char *at)
{
    return *at == '\\' && (unsigned char)at[-1] > 0x80 && !g_utf8_validate(begin, at - begin, NULL);
}

/* Where the next line holds no code, a comment that goes on there hides nothing, and is so read by most compilers. */
static bool starts_code(const char *line)
{
    line += strspn(line, " \t\r");
    return *line && *line != '\n' && !g_str_has_prefix(line, "//");
}

static const char *line_comment_end(const char *begin, const char *limit)
{
    const char *at = begin;
    while (at < limit && *at != '\n' && !(at[0] == '\r' && at[1] == '\n')) {
        size_t hidden = continuation(at);
        at += hidden && !(may_end_character(begin, at) && starts_code(at + hidden)) ? hidden : 1;
    }
    return at;
}

/* Such a byte is taken for no escape only in a string that would otherwise not end. */
static const char *quoted_end(const char *quote, const char *limit)
{
    const char *otherwise = NULL;
    for (const char *at = quote + 1; at < limit && *at != '\n';) {
        if (*at == *quote)
            return at + 1;
        if (!otherwise && at[1] == *quote && may_end_character(quote, at))
            otherwise = at + 2;
        at += *at == '\\' ? MAX(continuation(at), 2) : 1;
    }
    return otherwise;
}

static const char *raw_end(const char *quote, const char *limit)
{
    size_t size = strcspn(quote + 1, "( )\\\t\r\n");
    if (size > RAW_DELIMITER_LIMIT || quote[1 + size] != '(')
        return NULL;
    char closing[RAW_DELIMITER_LIMIT + 3];
    g_snprintf(closing, sizeof closing, ")%.*s\"", (int)size, quote + 1);
    const char *found = memmem(quote + 1 + size, limit - (quote + 1 + size), closing, size + 2);
    return found ? found + size + 2 : limit;
}

/* The end of a string or character literal with any prefix, or NULL if none begins here. */
static const char *literal_end(const char *at, const char *limit, enum token_kind *kind)
{
    at += at[0] == 'u' && at[1] == '8' ? 2 : *at == 'u' || *at == 'U' || *at == 'L';
    *kind = *at == '\'' ? TOKEN_CHARACTER : TOKEN_STRING;
    if (at[0] == 'R' && at[1] == '"')
        return raw_end(at + 1, limit);
    return *at == '"' || *at == '\'' ? quoted_end(at, limit) : NULL;
}

static const char *number_end(const char *at)
{
    for (at++;; at++) {
        bool is_exponent_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool is_separator = *at == '\'' && g_ascii_isalnum(at[1]);
        if (!is_word_byte(*at) && *at != '.' && !is_exponent_sign && !is_separator)
            return at;
    }
}

static const char *token_end(const char *at, const char *limit, enum token_kind *kind)
{
    *kind = TOKEN_COMMENT;
    if (at[0] == '/' && at[1] == '/')
        return line_comment_end(at, limit);
    if (at[0] == '/' && at[1] == '*') {
        const char *closing = memmem(at + 2, limit - at - 2, "*/", 2);
        return closing ? closing + 2 : limit;
    }
    const char *end = literal_end(at, limit, kind);
    if (end)
        return end;
    *kind = TOKEN_NUMBER;
    if (g_ascii_isdigit(at[*at == '.']))
        return number_end(at);
    *kind = TOKEN_WORD;
    for (end = at; is_word_byte(*end);)
        end++;
    if (end > at)
        return end;
    *kind = TOKEN_PUNCTUATION;
    for (size_t i = 0; i < G_N_ELEMENTS(PUNCTUATION); i++)
        if (PUNCTUATION[i][0] == at[0] && strncmp(at, PUNCTUATION[i], strlen(PUNCTUATION[i])) == 0)
            return at + strlen(PUNCTUATION[i]);
    return at + 1;
}

static GArray *lex(struct source *source)
{
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(struct token));
    const char *limit = source->bytes + source->size;
    bool line_is_fresh = true, in_directive = false;
    for (const char *at = source->bytes + source_start(source); at < limit;) {
        if (*at == '\n') {
            line_is_fresh = true;
            in_directive = false;
        }
        size_t blank = g_ascii_isspace(*at) || *at == '\v' || *at == '\0' ? 1 : continuation(at);
        if (blank) {
            at += blank;
            continue;
        }
        struct token token = {.starts_directive = line_is_fresh && *at == '#'};
        const char *end = token_end(at, limit, &token.kind);
        token.span = (struct span){source, at - source->bytes, end - source->bytes};
        token.in_directive = in_directive |= token.starts_directive;
        line_is_fresh &= token.kind == TOKEN_COMMENT;
        g_array_append_val(tokens, token);
        at = end;
    }
    return tokens;
}

const struct token *source_tokens(struct source *source, size_t *count)
{
    if (!source->tokens)
        source->tokens = arena_adopt(source->arena, lex(source), (GDestroyNotify)g_array_unref);
    *count = source->tokens->len;
    return (const struct token *)source->tokens->data;
}

static bool ends_in_false_backslash(const struct token *token, const char *at)
{
    const char *bytes = token->span.source->bytes, *end = bytes + token->span.end;
    if (token->kind == TOKEN_STRING)
        return at + 2 == end && at[1] == '"';
    return token->kind == TOKEN_COMMENT && bytes[token->span.begin + 1] == '/' && continuation(at) &&
           at + continuation(at) > end;
}

uint32_t false_backslash(struct source *source, uint32_t after)
{
    for (const char *at = source->bytes + after; *at && (at = strchr(at + 1, '\\'));) {
        if ((unsigned char)at[-1] <= 0x80)
            continue;
        size_t count, low = 0;
        const struct token *tokens = source_tokens(source, &count);
        for (size_t high = count; high - low > 1;)
            *(source->bytes + tokens[(low + high) / 2].span.begin <= at ? &low : &high) = (low + high) / 2;
        if (ends_in_false_backslash(&tokens[low], at))
            return at - source->bytes;
    }
    return 0;
}
