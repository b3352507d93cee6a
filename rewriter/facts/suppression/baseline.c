/* A baseline file is its fingerprints, sorted, one to a line, so that it merges and reviews like source. */
#include "facts/suppression/baseline.h"

#include "edit/embedding.h"
#include "model/token.h"

#include <string.h>

enum { LONGEST_LINE = 200 };

static const char HEADING[] =
    "# Findings that clmigrate accepts. `clmigrate --write-baseline .` writes this file again.\n"
    "# rule, file, function, which of its equal lines, the line\n";

/* The name before the parameter list of the outermost function body around a place, or NULL. */
static const struct token *enclosing_function(struct span at)
{
    const struct token *name = NULL;
    for (const struct token *token = token_from(at.source, 0); token && token->span.begin < at.begin;
         token = token_next(token)) {
        if (token->in_directive)
            continue;
        if (!name && token->kind == TOKEN_WORD && token_is(token_next(token), "("))
            name = token;
        if (token_is(token, ";"))
            name = NULL;
        if (!name || !token_is(token, "{"))
            continue;
        const struct token *close = token_partner(token);
        if (!close || close->span.begin >= at.begin)
            break;
        token = close;
        name = NULL;
    }
    return name;
}

/* Without spaces and comments, which formatters change. */
static char *line_tokens(struct span line)
{
    GString *text = g_string_new("");
    for (const struct token *token = token_from(line.source, line.begin);
         token && token->span.begin < line.end && text->len < LONGEST_LINE; token = token_next(token))
        for (uint32_t i = MAX(token->span.begin, line.begin);
             i < MIN(token->span.end, line.end) && text->len < LONGEST_LINE; i++)
            if (g_ascii_isgraph(line.source->bytes[i]))
                g_string_append_c(text, line.source->bytes[i]);
    return g_string_free(text, false);
}

static unsigned count_equal_lines(struct span last, const char *tokens, uint32_t from)
{
    unsigned count = 1;
    for (uint32_t offset = from; offset < last.begin;) {
        const char *end = memchr(last.source->bytes + offset, '\n', last.begin - offset);
        struct span line = {last.source, offset, end ? (uint32_t)(end - last.source->bytes) : last.begin};
        g_autofree char *other = line_tokens(line);
        count += strcmp(other, tokens) == 0;
        offset = line.end + 1;
    }
    return count;
}

const char *baseline_fingerprint(struct arena *arena, const struct settings *settings, const char *rule, struct span at)
{
    if (!at.source)
        return rule;
    const char *path = embedding_locate(at).source->path;
    const char *relative = path_below(settings->root, path);
    g_autofree char *file = g_strescape(relative ? relative : path, NULL);
    const struct token *function = enclosing_function(at);
    struct span line = span_line(at);
    g_autofree char *tokens = line_tokens(line);
    return arena_printf(arena, "%s\t%s\t%s\t%u\t%s", rule, file, function ? span_text(function->span) : "-",
                        count_equal_lines(line, tokens, function ? function->span.begin : 0), *tokens ? tokens : "-");
}

/* The caller frees it. NULL if it is neither UTF-16 nor free of zero bytes. */
static char *decoded(const char *bytes, size_t size)
{
    if (g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF"))
        return g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL);
    return memchr(bytes, 0, size) ? NULL : g_strdup(bytes + (g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0));
}

unsigned baseline_parse(struct arena *arena, struct settings *settings, const char *bytes, size_t size)
{
    g_autofree char *text = decoded(bytes, size);
    if (!text)
        return 1;
    /* Only a file's name can hold a space, so the fields can be told apart when their tabs have become spaces. */
    g_autoptr(GRegex) entry =
        g_regex_new("^([-a-z0-9]++)(?:\\s++(.+?)\\s++(\\S++)\\s++(\\d++)\\s++(\\S++))?$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(g_strdelimit(text, strchr(text, '\n') ? "" : "\r", '\n'), "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!*g_strstrip(lines[i]) || *lines[i] == '#')
            continue;
        if (!g_regex_match(entry, lines[i], 0, &match))
            return i + 1;
        g_auto(GStrv) fields = g_match_info_fetch_all(match);
        g_hash_table_add(settings->baseline, arena_adopt(arena, g_strjoinv("\t", fields + 1), g_free));
    }
    return 0;
}

const char *baseline_format(struct arena *arena, GPtrArray *fingerprints)
{
    sort_uniquely(fingerprints);
    g_autoptr(GString) text = g_string_new(HEADING);
    FOR_EACH (const char *, fingerprint, fingerprints)
        g_string_append_printf(text, "%s\n", fingerprint);
    return arena_copy(arena, text->str, text->len);
}
