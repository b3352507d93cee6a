/* Takes out and replaces statements. No comment is lost: those inside what goes stay where it stood. */
#include "edit/layout.h"
#include "edit/statement.h"
#include "model/token.h"

#include <string.h>

/* The comments of a span, each followed by `after`; a line comment is always followed by a new line. */
static const char *comments_in(struct span span, const char *after)
{
    g_autoptr(GString) text = g_string_new("");
    const char *new_line = layout_lines(span, layout_indentation(span), "\n");
    size_t count;
    const struct token *tokens = source_tokens(span.source, &count);
    const struct token *previous = token_before(span.source, span.begin);
    for (const struct token *token = previous ? previous : tokens;
         token < tokens + count && token->span.begin < span.end; token++) {
        if (token->kind != TOKEN_COMMENT || token->span.begin < span.begin)
            continue;
        const char *comment = span_text(token->span);
        g_string_append_printf(text, "%s%s", comment, g_str_has_prefix(comment, "//") || !after ? new_line : after);
    }
    return arena_copy(span.source->arena, text->str, text->len);
}

void span_replace_keeping_comments(struct finding *finding, struct span span, const char *text)
{
    edit_replace(finding, span, arena_printf(span.source->arena, "%s%s", comments_in(span, " "), text));
}

void statement_replace(struct finding *finding, struct statement statement, const char *text)
{
    struct span span = statement.span;
    const char *lines = layout_lines(span, layout_indentation(span), text);
    edit_replace(finding, span, arena_printf(span.source->arena, "%s%s", comments_in(span, NULL), lines));
}

void span_delete(struct finding *finding, struct span span)
{
    const char *bytes = span.source->bytes, *comments = comments_in(span, NULL);
    uint32_t end = span.end + (uint32_t)strspn(bytes + span.end, " \t");
    bool ends_line = bytes[end] == '\r' || bytes[end] == '\n';
    if (ends_line && layout_starts_line(span) && !layout_in_directive(span)) {
        const char *indentation = layout_indentation(span);
        int kept = (int)(strlen(comments) - strlen(indentation));
        span.begin = span_line(span).begin;
        span.end = end + (g_str_has_prefix(bytes + end, "\r\n") ? 2 : 1);
        edit_replace(finding, span,
                     *comments ? arena_printf(span.source->arena, "%s%.*s", indentation, kept, comments) : "");
        return;
    }
    while (ends_line && !*comments && strchr(" \t", bytes[span.begin - 1]))
        span.begin--;
    span.end = end;
    if (ends_line && *comments) {
        char *trimmed = g_strchomp(arena_printf(span.source->arena, "%s", comments));
        comments = strchr(" \t", bytes[span.begin - 1]) ? trimmed : arena_printf(span.source->arena, " %s", trimmed);
    }
    edit_replace(finding, span, comments);
}
