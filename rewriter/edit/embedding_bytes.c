/* Respells a byte array as its generator would: the same digits, separators and number of bytes to a line. */
#include "edit/embedding_map.h"

#include <string.h>

struct byte_style {
    const char *format;             /* of one number; NULL for plain characters */
    const char *between, *line_end; /* what parts two numbers on one line, and on two */
    unsigned per_line;              /* 0 if it is all one line */
};

static struct span number_at(const GArray *numbers, unsigned index)
{
    return g_array_index(numbers, struct segment, index).spelling;
}

static const char *number_format(const GArray *numbers)
{
    bool is_upper = false, is_padded = true;
    for (unsigned i = 0; i < numbers->len; i++) {
        struct span number = number_at(numbers, i);
        char last = number.source->bytes[number.end - 1];
        is_upper |= last >= 'A' && last <= 'F';
        is_padded &= number.end - number.begin == strlen("0x0a");
    }
    const char *first = span_text(number_at(numbers, 0));
    if (*first == '\'')
        return first[1] != '\\' ? NULL : first[2] == 'x' ? "'\\x%02x'" : "'\\%03o'";
    if (g_ascii_strncasecmp(first, "0x", 2) != 0)
        return "%u";
    if (is_upper)
        return is_padded ? "0x%02X" : "0x%X";
    return is_padded ? "0x%02x" : "0x%x";
}

static bool read_style(const GArray *numbers, struct byte_style *style)
{
    *style = (struct byte_style){.format = number_format(numbers)};
    for (unsigned i = 1; i < numbers->len; i++) {
        struct span gap = {number_at(numbers, i).source, number_at(numbers, i - 1).end, number_at(numbers, i).begin};
        const char *bytes = gap.source->bytes + gap.begin;
        if (strspn(bytes, ", \t\r\n\\") < gap.end - gap.begin)
            return false;
        bool ends_line = memchr(bytes, '\n', gap.end - gap.begin);
        if (!ends_line && !style->between)
            style->between = span_text(gap);
        if (ends_line && !style->line_end) {
            style->line_end = span_text(gap);
            style->per_line = i;
        }
    }
    style->between = style->between ? style->between : ", ";
    return true;
}

static void append_byte(GString *spelling, const struct byte_style *style, char byte)
{
    if (style->format) {
        g_string_append_printf(spelling, style->format, (unsigned char)byte);
        return;
    }
    g_autofree char *escaped = g_strescape((char[]){byte, '\0'}, "\"");
    g_string_append_printf(spelling, "'%s%s'", byte == '\'' ? "\\" : "", escaped);
}

bool bytes_respell(const struct source *text, const GString *after, struct edit *edit)
{
    const GArray *numbers = text->embedding->segments;
    struct byte_style style;
    if (!read_style(numbers, &style))
        return false;
    g_autoptr(GString) spelling = g_string_new(NULL);
    for (size_t i = 0; i < after->len; i++) {
        if (i > 0)
            g_string_append(spelling, style.per_line && i % style.per_line == 0 ? style.line_end : style.between);
        append_byte(spelling, &style, after->str[i]);
    }
    edit->span = span_join(number_at(numbers, 0), number_at(numbers, text->size - 1));
    /* The terminator is no part of the text, but it moves along its line. */
    for (size_t i = after->len, old = text->size; old < numbers->len; i++, old++) {
        g_string_append(spelling, style.per_line && i % style.per_line == 0 ? style.line_end : style.between);
        g_string_append(spelling, span_text(number_at(numbers, old)));
        edit->span.end = number_at(numbers, old).end;
    }
    edit->text = arena_copy(text->arena, spelling->str, spelling->len);
    return true;
}
