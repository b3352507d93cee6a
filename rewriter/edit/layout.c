/* Questions about a file's layout. Each is answered from the file itself, by what most of its lines do. */
#include "edit/layout.h"
#include "edit/embedding_map.h"

#include "model/token.h"

#include <string.h>

enum { TAB_WIDTH = 8, WIDEST_UNIT = 8 };

static struct span indentation_span(struct span span)
{
    struct span line = span_line(span);
    line.end = line.begin + (uint32_t)strspn(line.source->bytes + line.begin, " \t");
    return line;
}

const char *layout_indentation(struct span span)
{
    return span_text(indentation_span(span));
}

bool layout_starts_line(struct span span)
{
    return indentation_span(span).end >= span.begin;
}

bool layout_is_one_line(struct span span)
{
    return !memchr(span.source->bytes + span.begin, '\n', span.end - span.begin);
}

bool layout_ends_line(struct span span)
{
    const struct token *next = token_from(span.source, span.end);
    return !next || !layout_is_one_line((struct span){span.source, span.end, MAX(span.end, next->span.begin)});
}

bool layout_in_directive(struct span span)
{
    const struct token *token = token_from(span.source, span.begin);
    return token && token->in_directive;
}

static unsigned advance(unsigned column, char byte)
{
    bool continues_character = ((unsigned char)byte & 0xC0) == 0x80;
    return byte == '\t' ? column + TAB_WIDTH - column % TAB_WIDTH : column + !continues_character;
}

unsigned layout_column(struct span span)
{
    unsigned column = 0;
    for (uint32_t at = span_line(span).begin; at < span.begin; at++)
        column = advance(column, span.source->bytes[at]);
    return column;
}

const char *layout_padding(struct span model, unsigned column)
{
    unsigned tabs = (unsigned)strspn(layout_indentation(model), "\t");
    tabs = MIN(tabs, column / TAB_WIDTH);
    char *padding = arena_printf(model.source->arena, "%*s", (int)(column - tabs * (TAB_WIDTH - 1)), "");
    memset(padding, '\t', tabs);
    return padding;
}

const char *layout_unit(struct source *source)
{
    unsigned votes[WIDEST_UNIT + 1] = {0}; /* by width; 0 stands for a tab */
    FOR_EACH_TOKEN (token, source) {
        const struct token *next = token_next(token);
        if (!token_is(token, "{") || !next || !layout_starts_line(next->span))
            continue;
        struct span outer = indentation_span(token->span), inner = indentation_span(next->span);
        int64_t step = (int64_t)(inner.end - inner.begin) - (outer.end - outer.begin);
        if (step > 0 && step <= WIDEST_UNIT)
            votes[source->bytes[inner.end - 1] == '\t' ? 0 : step]++;
    }
    int width = 4;
    for (int other = 0; other <= WIDEST_UNIT; other++)
        if (votes[other] > votes[width])
            width = other;
    return width ? arena_printf(source->arena, "%*s", width, "") : "\t";
}

bool layout_breaks_before_braces(struct source *source)
{
    int balance = 0;
    FOR_EACH_TOKEN (token, source) {
        if (!token_is(token, "if") && !token_is(token, "for") && !token_is(token, "while"))
            continue;
        const struct token *open = token_next(token);
        const struct token *brace = token_is(open, "(") ? token_next(token_partner(open)) : NULL;
        if (token_is(brace, "{"))
            balance += layout_starts_line(brace->span) ? 1 : -1;
    }
    return balance > 0;
}

static unsigned usual_limit(const struct source *source)
{
    unsigned longest = 0, column = 0;
    for (uint32_t at = 0; at < source->size; at++) {
        char byte = source->bytes[at];
        column = byte == '\n' || byte == '\r' ? 0 : advance(column, byte);
        longest = MAX(longest, column);
    }
    /* Short lines alone do not show a narrow limit; lists that were broken to keep them short do. */
    if (longest > 72 && longest <= 80 && (strstr(source->bytes, ",\n") || strstr(source->bytes, ",\r\n")))
        return 80;
    return longest <= 100 ? 100 : MAX(longest, 120);
}

unsigned layout_limit(struct source *source)
{
    unsigned limit = usual_limit(source);
    /* A host's array for one line also holds its end, and a NUL. */
    const unsigned extra = strchr(source->bytes, '\r') ? 3 : 2;
    for (; source->embedding && source->size; source = segment_at(source, 0)->spelling.source)
        if (source->embedding->line_room > extra)
            limit = MIN(limit, source->embedding->line_room - extra);
    return limit;
}

const char *layout_lines(struct span at, const char *indentation, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *between = g_strconcat(layout_in_directive(at) ? " \\\n" : "\n", indentation, NULL);
    return arena_adopt(at.source->arena, g_strjoinv(between, lines), g_free);
}

/* What stands for the white space and comments between two tokens of a copy. */
static void copy_gap(GString *copy, struct span gap, const char *indentation)
{
    if (layout_is_one_line(gap)) {
        g_string_append(copy, gap.begin == gap.end ? "" : " ");
        return;
    }
    const char *own = layout_indentation(span_finish(gap));
    g_string_append_printf(copy, "\n%s", g_str_has_prefix(own, indentation) ? own + strlen(indentation) : own);
}

const char *layout_copy(struct span span)
{
    return layout_copy_part(span, span);
}

const char *layout_copy_part(struct span span, struct span whole)
{
    g_autoptr(GString) copy = g_string_new("");
    const char *indentation = layout_indentation(whole);
    uint32_t done = span.begin;
    for (const struct token *token = token_from(span.source, span.begin); token && token->span.begin < span.end;
         token = token_next(token)) {
        copy_gap(copy, (struct span){span.source, done, MAX(done, token->span.begin)}, indentation);
        g_string_append(copy, span_text(token->span));
        done = token->span.end;
    }
    copy_gap(copy, (struct span){span.source, done, MAX(done, span.end)}, indentation);
    return arena_copy(span.source->arena, copy->str, copy->len);
}

bool layout_continues_directives(const struct source *source)
{
    return memchr(source->bytes, '\\', source->size);
}
