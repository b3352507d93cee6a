/* The last touch to a file's edits: white space only.
 *
 * Each step splices the edits into a draft, reads the draft's tokens, and lists touches in the draft's own offsets.
 * `absorb` then turns every touch into part of an edit, so that the edits alone still describe the change. */
#include "edit/layout.h"
#include "model/token.h"

#include <string.h>

enum { MOST_WRAPS = 4 }; /* of one line */

/* A stretch of the draft: an edit's text, or bytes of the original. */
struct line_piece {
    uint32_t begin, end;
    uint32_t original;
    struct edit *edit;
};

struct touch {
    uint32_t begin, end;
    const char *text;
};

struct line_draft {
    struct source *original, *text;
    GArray *pieces; /* original bytes and edits take turns, so edit i is piece 2i + 1 */
    GArray *touches;
    unsigned limit;
};

static struct line_piece *piece_number(const struct line_draft *draft, unsigned number)
{
    return &g_array_index(draft->pieces, struct line_piece, number);
}

static void add_piece(struct line_draft *draft, GString *bytes, struct line_piece piece, const char *text, size_t size)
{
    piece.begin = (uint32_t)bytes->len;
    g_string_append_len(bytes, text, (gssize)size);
    piece.end = (uint32_t)bytes->len;
    g_array_append_val(draft->pieces, piece);
}

static void splice_draft(struct line_draft *draft, struct arena *arena, const GPtrArray *edits)
{
    const struct source *original = draft->original;
    g_autoptr(GString) bytes = g_string_new("");
    uint32_t done = 0;
    FOR_EACH (struct edit *, edit, edits) {
        add_piece(draft, bytes, (struct line_piece){.original = done}, original->bytes + done, edit->span.begin - done);
        add_piece(draft, bytes, (struct line_piece){.original = edit->span.begin, .edit = edit}, edit->text,
                  strlen(edit->text));
        done = edit->span.end;
    }
    add_piece(draft, bytes, (struct line_piece){.original = done}, original->bytes + done, original->size - done);
    draft->text =
        source_new(arena, original->path, original->name, arena_copy(arena, bytes->str, bytes->len), bytes->len);
}

/* The number of the first piece that ends after an offset. */
static unsigned piece_at(const struct line_draft *draft, uint32_t offset)
{
    unsigned low = 0, high = draft->pieces->len - 1;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (piece_number(draft, middle)->end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Where a byte of the draft was before; no place if an edit wrote it. */
static struct span origin_of(const struct line_draft *draft, uint32_t offset)
{
    const struct line_piece *piece = piece_number(draft, piece_at(draft, offset));
    uint32_t at = piece->original + offset - piece->begin;
    return (struct span){piece->edit ? NULL : draft->original, at, at};
}

/* Touches are made in order; one that runs into the last is left out. */
static void touch(struct line_draft *draft, uint32_t begin, uint32_t end, const char *text)
{
    unsigned count = draft->touches->len;
    if (count && g_array_index(draft->touches, struct touch, count - 1).end > begin)
        return;
    struct touch made = {begin, end, text};
    if (!span_is((struct span){draft->text, begin, end}, text))
        g_array_append_val(draft->touches, made);
}

/* Makes the part of a touch that lies in one piece. */
static void absorb_part(struct line_draft *draft, GPtrArray *edits, unsigned number, struct touch part)
{
    struct arena *arena = draft->original->arena;
    struct line_piece *piece = piece_number(draft, number);
    uint32_t begin = MAX(part.begin, piece->begin) - piece->begin, end = MIN(part.end, piece->end) - piece->begin;
    if (piece->edit) {
        const char *text = piece->edit->text;
        piece->edit->text = arena_printf(arena, "%.*s%s%s", (int)begin, text, part.text, text + end);
        return;
    }
    struct edit *edit = ARENA_NEW(arena, struct edit);
    *edit = (struct edit){.span = {draft->original, piece->original + begin, piece->original + end},
                          .text = arena_printf(arena, "%s", part.text),
                          .side = EDIT_PLAIN,
                          .finding = piece_number(draft, number ? number - 1 : 1)->edit->finding};
    g_ptr_array_insert(edits, (int)number / 2, edit);
}

/* From the last to the first, so that what is still to come has not moved. */
static void absorb(struct line_draft *draft, GPtrArray *edits)
{
    for (unsigned index = draft->touches->len; index-- > 0;) {
        struct touch whole = g_array_index(draft->touches, struct touch, index);
        unsigned first = piece_at(draft, whole.begin);
        for (unsigned number = piece_at(draft, MAX(whole.end, whole.begin + 1) - 1); number > first; number--)
            if (piece_number(draft, number)->begin < piece_number(draft, number)->end)
                absorb_part(draft, edits, number, (struct touch){whole.begin, whole.end, ""});
        absorb_part(draft, edits, first, whole);
    }
}

/* The bracket that is open at a token, within its statement. */
static const struct token *open_bracket(const struct token *token)
{
    for (token = token_previous(token); token && !token_is(token, ";"); token = token_previous(token)) {
        if (token_is(token, "(") || token_is(token, "[") || token_is(token, "{"))
            return token;
        if (token_is(token, "}"))
            return NULL;
        if (token_is(token, ")") || token_is(token, "]"))
            token = token_partner(token);
    }
    return NULL;
}

/* A line that began under the first argument of its bracket does so again. */
static void realign_line(struct line_draft *draft, const struct token *first)
{
    struct span was = origin_of(draft, first->span.begin);
    const struct token *old = was.source ? token_from(was.source, was.begin) : NULL;
    const struct token *old_open = old && layout_starts_line(was) ? open_bracket(old) : NULL;
    const struct token *open = old_open ? open_bracket(first) : NULL;
    if (!open || layout_ends_line(old_open->span) || layout_ends_line(open->span) ||
        layout_column(token_next(old_open)->span) != layout_column(was))
        return;
    unsigned column = layout_column(token_next(open)->span);
    if (column != layout_column(first->span))
        touch(draft, span_line(first->span).begin, first->span.begin, layout_padding(first->span, column));
}

static void realign(struct line_draft *draft)
{
    uint32_t done = 0;
    for (unsigned number = 1; number < draft->pieces->len; number += 2) {
        const struct token *token = token_from(draft->text, MAX(done, piece_number(draft, number)->end));
        for (; token && !token_is(token, ";") && !token_is(token, "{"); token = token_next(token)) {
            if (layout_starts_line(token->span))
                realign_line(draft, token);
            done = token->span.end;
        }
    }
}

/* Calls `visit` once for each line of the draft that an edit wrote in. */
static void each_changed_line(struct line_draft *draft,
                              void (*visit)(struct line_draft *, struct span line, struct span old))
{
    uint32_t done = 0;
    for (unsigned number = 1; number < draft->pieces->len; number += 2) {
        const struct line_piece *piece = piece_number(draft, number);
        for (uint32_t at = MAX(done, piece->begin); at < piece->end; at = done) {
            struct span line = span_line((struct span){draft->text, at, at});
            visit(draft, line, span_line(piece->edit->span));
            done = MAX(at + 1, line.end + (draft->text->bytes[line.end] == '\r') + 1);
        }
    }
}

/* The indentation of the next line if a line is broken after a token; NULL if it is not a place to break. */
static const char *continuation(const struct line_draft *draft, const struct token *token)
{
    bool is_joint = token_is(token, "||") || token_is(token, "&&") || token_is(token, "|");
    const struct token *open = is_joint || token_is(token, ",") ? open_bracket(token) : NULL;
    if (!token_is(open, "(") || token->in_directive != open->in_directive)
        return NULL;
    const struct token *first = token_next(open);
    unsigned column = layout_column(first->span);
    return column <= draft->limit * 3 / 4 ? layout_padding(first->span, column) : NULL;
}

static int depth_change(const struct token *token)
{
    return token_is(token, "(") - token_is(token, ")");
}

static void break_after(struct line_draft *draft, const struct token *token, const char *indentation)
{
    uint32_t next = token->span.end + (uint32_t)strspn(draft->text->bytes + token->span.end, " \t");
    touch(draft, token->span.end, next, layout_lines(token->span, indentation, "\n"));
}

/* Moves the value of a one-line assignment to a line of its own, if it fits there. */
static void break_assignment(struct line_draft *draft, struct span line, const struct token *last)
{
    const struct token *first = token_from(line.source, line.begin), *token = first;
    while (token != last && !token_is(token, "=") && !token_is(token, "("))
        token = token_next(token);
    if (!token_is(token, "=") || !token_is(last, ";"))
        return;
    const char *unit = layout_unit(draft->original);
    unsigned gained = layout_column(token_next(token)->span) - layout_column(first->span);
    if (layout_column(span_finish(last->span)) + (*unit == '\t' ? 8 : strlen(unit)) <= draft->limit + gained)
        break_after(draft, token, arena_printf(line.source->arena, "%s%s", layout_indentation(line), unit));
}

/* Breaks after the last comma or logical operator that fits, in the outermost list that has one. */
static void wrap_line(struct line_draft *draft, struct span line, struct span old)
{
    (void)old;
    const struct token *best = NULL, *last = token_before(line.source, line.end);
    if (!last || last->span.begin < line.begin || !layout_is_one_line(last->span) ||
        layout_column(span_finish(last->span)) <= draft->limit ||
        (last->in_directive && !layout_continues_directives(draft->original)))
        return;
    int depth = 0, best_depth = 0;
    for (const struct token *token = token_from(line.source, line.begin); token != last; token = token_next(token)) {
        depth += depth_change(token);
        bool fits = layout_column(span_finish(token->span)) <= draft->limit;
        if (fits && (!best || depth <= best_depth) && continuation(draft, token)) {
            best = token;
            best_depth = depth;
        }
    }
    if (best)
        break_after(draft, best, continuation(draft, best));
    else
        break_assignment(draft, line, last);
}

static void wrap(struct line_draft *draft)
{
    each_changed_line(draft, wrap_line);
}

static bool is_continued(struct span line)
{
    return line.end > line.begin && line.source->bytes[line.end - 1] == '\\';
}

static struct span line_at(struct source *source, uint32_t offset)
{
    return span_line((struct span){source, offset, offset});
}

/* The column that the backslashes of a line's directive are lined up in, or 0. */
static unsigned backslash_column(struct span line)
{
    while (line.begin > source_start(line.source) && is_continued(line_at(line.source, line.begin - 1)))
        line = line_at(line.source, line.begin - 1);
    for (; is_continued(line) && line.end + 2 < line.source->size; line = line_at(line.source, line.end + 2))
        if (line.end - line.begin >= 3 && g_str_has_prefix(line.source->bytes + line.end - 3, "  \\"))
            return layout_column(span_finish(line)) - 1;
    return 0;
}

static void pad_line(struct line_draft *draft, struct span line, struct span old)
{
    const struct token *last = token_before(line.source, line.end);
    unsigned column = backslash_column(old);
    if (!column || !last || !last->in_directive || last->span.begin < line.begin ||
        !g_str_has_prefix(line.source->bytes + last->span.end + strspn(line.source->bytes + last->span.end, " "), "\\"))
        return;
    int width = MAX(1, (int)column - (int)layout_column(span_finish(last->span)));
    touch(draft, last->span.end, line.end - 1, arena_printf(line.source->arena, "%*s", width, ""));
}

static void pad_backslashes(struct line_draft *draft)
{
    each_changed_line(draft, pad_line);
}

static bool is_blank(struct span line)
{
    return layout_starts_line(span_finish(line));
}

static void drop_line(struct line_draft *draft, struct span line)
{
    const char *end = strchr(line.source->bytes + line.end, '\n');
    if (end)
        touch(draft, line.begin, (uint32_t)(end + 1 - line.source->bytes), "");
}

static void drop_blank_lines(struct line_draft *draft)
{
    const char *bytes = draft->text->bytes;
    for (unsigned number = 1; number < draft->pieces->len; number += 2) {
        const struct line_piece *piece = piece_number(draft, number);
        uint32_t at = piece->begin;
        if (at != piece->end || at == 0 || bytes[at - 1] != '\n' || layout_is_one_line(piece->edit->span))
            continue;
        struct span above = span_line((struct span){draft->text, at - 1, at - 1});
        struct span below = span_line((struct span){draft->text, at, at});
        if (is_blank(below) && (is_blank(above) || bytes[above.end - 1] == '{'))
            drop_line(draft, below);
        else if (is_blank(above) && bytes[at + strspn(bytes + at, " \t")] == '}')
            drop_line(draft, above);
    }
}

/* Says whether the step changed anything. */
static bool take_step(struct source *source, GPtrArray *edits, void (*step)(struct line_draft *))
{
    struct arena *scratch = arena_new();
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(struct line_piece));
    g_autoptr(GArray) touches = g_array_new(false, false, sizeof(struct touch));
    struct line_draft draft = {.original = source, .pieces = pieces, .touches = touches, .limit = layout_limit(source)};
    splice_draft(&draft, scratch, edits);
    step(&draft);
    absorb(&draft, edits);
    arena_free(scratch);
    return touches->len > 0;
}

void layout_tidy(struct source *source, GPtrArray *edits)
{
    if (edits->len == 0 || source->is_new)
        return;
    const struct edit *first = edits->pdata[0];
    if (first->span.begin == 0 && first->span.end == source->size)
        return; /* a generated file */

    take_step(source, edits, drop_blank_lines);
    for (int round = 0; round < MOST_WRAPS; round++) {
        bool moved = take_step(source, edits, realign);
        if (!take_step(source, edits, wrap) && !moved)
            break;
    }
    take_step(source, edits, pad_backslashes);
}
