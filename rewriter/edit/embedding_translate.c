/* Turns edits of decoded text into edits of what it was decoded from.
 *
 * An edit's text goes into one piece, spelled as that piece needs; what it replaces is deleted from every piece that
 * holds some of it. A new line in a string literal is broken in the way that the nearest old one is. */
#include "edit/continuation.h"
#include "edit/embedding_map.h"
#include "edit/layout.h"
#include "model/directive.h"
#include "model/token.h"

#include <string.h>

enum { LINES_TO_SEARCH = 8 };

static const char SUPPLIED_BY_HOST[] = "the host program supplies that part of the kernel's text";

struct translation {
    struct arena *arena;
    struct source *text;
    GPtrArray *edits; /* of the sources that the pieces lie in */
};

static bool is_editable(const struct segment *segment)
{
    return segment && segment->piece->style != PIECE_FIXED;
}

/* An insertion between two pieces joins the first, unless it begins a line or opens something. */
static const struct segment *insertion_segment(const struct source *text, const struct edit *edit)
{
    uint32_t at = edit->span.begin;
    const struct segment *before = at > 0 ? segment_at(text, at - 1) : NULL, *after = segment_at(text, at);
    bool leans_forward = edit->side == EDIT_OPENING || (at > 0 && text->bytes[at - 1] == '\n');
    if (is_editable(after) && (leans_forward || !is_editable(before)))
        return after;
    return is_editable(before) ? before : NULL;
}

/* What the host has between the line end at `offset` and the next line, if that is only quotes and layout. */
static const char *gap_after(const struct source *text, uint32_t offset, const struct source *host)
{
    const struct segment *end = segment_at(text, offset), *next = segment_at(text, offset + 1);
    if (!next || end->piece->style != PIECE_QUOTED || next->piece->style != PIECE_QUOTED ||
        end->spelling.source != host || next->spelling.source != host || next->spelling.begin < end->spelling.end)
        return NULL;
    const char *gap = span_text((struct span){next->spelling.source, end->spelling.end, next->spelling.begin});
    const char *allowed = text->embedding->adds_elements ? " \t\r\n\"\\," : " \t\r\n\"\\";
    return gap[strspn(gap, allowed)] == '\0' ? gap : NULL;
}

static const char *nearest_gap(const struct source *text, uint32_t offset, const struct source *host)
{
    const char *below = text->bytes + offset, *above = below, *gap = NULL;
    for (int lines = 0; lines < LINES_TO_SEARCH && !gap; lines++) {
        if (below && (below = strchr(below, '\n')))
            gap = gap_after(text, below++ - text->bytes, host);
        if (!gap && above && (above = memrchr(text->bytes, '\n', above - text->bytes)))
            gap = gap_after(text, above - text->bytes, host);
    }
    return gap;
}

static struct span opening_quote(const struct piece *piece)
{
    return (struct span){piece->span.source, piece->span.begin - 1, piece->span.begin};
}

/* Closes the literal and opens another below it. */
static const char *new_literal(struct translation *translation, const struct piece *piece)
{
    struct span quote = opening_quote(piece);
    const char *padding = layout_padding(quote, layout_column(quote));
    return arena_printf(translation->arena, "\"%s\"", layout_lines(quote, padding, "\n"));
}

static const char *line_break(struct translation *translation, const struct piece *piece, uint32_t offset)
{
    if (!translation->text->embedding->splits_literals)
        return "";
    const char *gap = nearest_gap(translation->text, offset, piece->span.source);
    if (gap)
        return gap;
    return layout_ends_line(span_finish(piece->span)) || !layout_is_one_line(piece->span) ||
                   span_line(piece->span).end <= piece->span.end + strlen("\";")
               ? new_literal(translation, piece)
               : "";
}

/* The fixed piece whose mask begins here, or NULL. */
static const struct piece *masked_piece(const struct source *text, const char *at)
{
    const GArray *pieces = text->embedding->pieces;
    for (unsigned i = 0; g_str_has_prefix(at, MASK_PREFIX) && i < pieces->len; i++) {
        const struct piece *piece = &g_array_index(pieces, struct piece, i);
        if (piece->style == PIECE_FIXED && g_str_has_prefix(at, piece_mask(piece)))
            return piece;
    }
    return NULL;
}

/* As generators write it that escape every byte. */
static bool is_all_hexadecimal(const struct piece *piece)
{
    for (uint32_t at = piece->span.begin; at < piece->span.end; at += strlen("\\x00"))
        if (strncmp(piece->span.source->bytes + at, "\\x", 2) != 0)
            return false;
    return piece->span.end - piece->span.begin > strlen("\\x00");
}

static void append_quoted(struct translation *translation, const struct piece *piece, uint32_t offset, char byte,
                          GString *spelling)
{
    const struct source *text = translation->text;
    if (is_all_hexadecimal(piece)) {
        g_string_append_printf(spelling, "\\x%02x", (unsigned char)byte);
    } else if (byte == '\n') {
        g_string_append(spelling, *source_newline(text, offset) == '\r' ? "\\r\\n" : "\\n");
        g_string_append(spelling, line_break(translation, piece, offset));
    } else if (byte == '\t') {
        bool is_bare = memchr(piece->span.source->bytes + piece->span.begin, '\t', piece->span.end - piece->span.begin);
        g_string_append(spelling, is_bare || !strstr(piece->span.source->bytes, "\\t") ? "\t" : "\\t");
    } else if (byte != '\r') {
        g_string_append_printf(spelling, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
    }
}

/* NULL if the text repeats a fixed piece that cannot be repeated here. */
static const char *spell(struct translation *translation, const struct piece *piece, const struct edit *edit)
{
    g_autoptr(GString) spelling = g_string_new(NULL);
    for (const char *at = edit->text; *at; at++) {
        const struct piece *fixed = masked_piece(translation->text, at);
        if (fixed && (!fixed->repeat || (*fixed->repeat == '"' && piece->style != PIECE_QUOTED)))
            return NULL;
        if (fixed) {
            g_string_append(spelling, fixed->repeat);
            at += strlen(piece_mask(fixed)) - 1;
        } else if (piece->style == PIECE_QUOTED) {
            append_quoted(translation, piece, edit->span.begin, *at, spelling);
        } else {
            g_string_append_printf(spelling, "%s%c", piece->style == PIECE_FORMAT && *at == '%' ? "%" : "", *at);
        }
    }
    return arena_copy(translation->arena, spelling->str, spelling->len);
}

/* A digit straight after a numeric escape would become part of it. */
static bool would_extend_escape(const struct source *text, const struct segment *segment, const struct edit *edit)
{
    const struct segment *before = edit->span.begin ? segment_at(text, edit->span.begin - 1) : NULL;
    if (!before || before->piece != segment->piece || before->piece->style != PIECE_QUOTED ||
        is_all_hexadecimal(before->piece))
        return false;
    const char *escape = before->spelling.source->bytes + before->spelling.begin;
    return escape[0] == '\\' && (escape[1] == 'x' || g_ascii_isdigit(escape[1])) && g_ascii_isxdigit(*edit->text);
}

/* Where each literal is a line to the reader, a statement gets a literal of its own, though no line end. */
static bool is_own_line(const struct source *text, const struct piece *piece, const struct edit *edit)
{
    return piece->style == PIECE_QUOTED && text->embedding->splits_literals && edit->span.begin == edit->span.end &&
           g_str_has_suffix(edit->text, ";") && !strchr(edit->text, '\n') && layout_starts_line(opening_quote(piece)) &&
           layout_is_one_line(piece->span);
}

/* Each statement on a line of its own, indented like the literal that follows them. */
static const char *as_lines(struct translation *translation, const struct segment *last, const char *statements)
{
    const char *gap = new_literal(translation, last->piece), *next = translation->text->bytes + last->end;
    int indentation = MAX(1, (int)strspn(next, " "));
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const char *at = statements + strspn(statements, " "), *end; *at; at = end + strspn(end, " ")) {
        end = strstr(at, "; ") ? strstr(at, "; ") + 1 : at + strlen(at);
        g_string_append_printf(lines, "%s%*s%.*s", gap, indentation, "", (int)(end - at), at);
    }
    return arena_copy(translation->arena, lines->str, lines->len);
}

static void add_edit(struct translation *translation, const struct edit *cause, struct span span, const char *text)
{
    struct edit *edit = ARENA_NEW(translation->arena, struct edit);
    *edit = *cause;
    edit->span = span;
    edit->text = text;
    g_ptr_array_add(translation->edits, edit);
}

static const char *translate_edit(struct translation *translation, const struct edit *edit)
{
    const struct source *text = translation->text;
    struct span span = edit->span;
    const struct segment *segment =
        span.begin == span.end ? insertion_segment(text, edit) : segment_at(text, span.begin);
    const char *spelling = is_editable(segment) ? spell(translation, segment->piece, edit) : NULL;
    if (!spelling)
        return SUPPLIED_BY_HOST;
    struct span part = segment_spelling(segment, span.begin, span.end);
    if (is_own_line(text, segment->piece, edit)) {
        const char *gap = new_literal(translation, segment->piece);
        bool is_last = part.end + strspn(part.source->bytes + part.end, " \t") >= segment->piece->span.end;
        part = is_last ? span_finish(segment->piece->span) : part;
        spelling = is_last ? as_lines(translation, segment, spelling)
                           : arena_printf(translation->arena, "%s%s%s", gap, spelling, gap);
    } else if (would_extend_escape(text, segment, edit)) {
        spelling = arena_printf(translation->arena, "\" \"%s", spelling);
    }

    while (segment->end < span.end) {
        const struct segment *next = segment_at(text, segment->end);
        if (!is_editable(next))
            return SUPPLIED_BY_HOST;
        struct span more = segment_spelling(next, span.begin, span.end);
        if (next->piece != segment->piece) {
            add_edit(translation, edit, part, spelling);
            spelling = "";
        }
        part = next->piece == segment->piece ? span_join(part, more) : more;
        segment = next;
    }
    add_edit(translation, edit, part, spelling);
    return NULL;
}

static unsigned count_bare_commas(struct source *source)
{
    unsigned commas = 0;
    int depth = 0;
    FOR_EACH_TOKEN (token, source) {
        depth += token_is(token, "(") - token_is(token, ")");
        commas += depth == 0 && token_is(token, ",");
    }
    return commas;
}

/* Why a stringify macro could not take the edited text, or NULL. */
static const char *check_arguments(struct source *text, const GString *after, const GPtrArray *edits,
                                   struct edit **failed)
{
    struct source *edited = source_new(text->arena, text->path, text->name, after->str, after->len);
    bool adds_comma = count_bare_commas(edited) > count_bare_commas(text);
    FOR_EACH (struct edit *, edit, edits) {
        const struct segment *segment = insertion_segment(text, edit);
        if (!segment || segment->piece->style != PIECE_ARGUMENT)
            continue;
        *failed = edit;
        if (strchr(edit->text, '#'))
            return "the argument of a stringify macro cannot hold a directive";
        if (adds_comma && !segment->piece->takes_commas && strchr(edit->text, ','))
            return "the argument of a stringify macro cannot hold a bare comma";
    }
    return NULL;
}

/* Why the host could not load the edited text, or NULL. */
static const char *check_loading(const struct source *text, const GString *after, const char **advice)
{
    const struct embedding *limits = text->embedding;
    const GString before = {(char *)text->bytes, text->size, 0};
    const char *why = NULL, *remedy = "have the host load the whole text as it is";
    if (limits->veto) {
        why = limits->veto;
        remedy = "list that file under `vouch` in .clmigrate.yaml, and correct the number afterwards";
    } else if ((limits->capacity && after->len >= limits->capacity) ||
               (limits->most_lines && text_line_count(after) > limits->most_lines)) {
        why = "the longer text might not fit the array that the host puts it in";
        remedy = arena_printf(text->arena, "make room there for %zu more bytes", after->len - before.len);
    } else if (limits->line_room && text_longest_line(after) >= limits->line_room) {
        why = "a longer line might not fit the array that the host reads it into";
        remedy = arena_printf(text->arena, "make room there for %u bytes", text_longest_line(after) + 1);
    } else if (limits->keeps_lines && text_line_count(after) != text_line_count(&before)) {
        why = "the host may pick the text's lines by their numbers, and the edit needs a line of its own";
    } else if (limits->loses_line_ends &&
               text_has_directive(source_new(text->arena, text->path, text->name, after->str, after->len))) {
        why = "the host may join the text's lines, and a directive would swallow the rest";
    }
    *advice = why ? remedy : *advice;
    return why;
}

static void update_lengths(struct translation *translation, const struct edit *cause, int64_t growth)
{
    const GArray *lengths = translation->text->embedding->lengths;
    for (unsigned i = 0; i < lengths->len; i++) {
        struct span number = g_array_index(lengths, struct span, i);
        const char *digits = number.source->bytes + number.begin;
        char *suffix;
        int64_t length = g_ascii_strtoll(digits, &suffix, 0);
        number.end = suffix - number.source->bytes;
        add_edit(translation, cause, number, arena_printf(translation->arena, "%" G_GINT64_FORMAT, length + growth));
    }
}

static const char *translate_layer(struct translation *translation, const GPtrArray *edits, struct edit **failed,
                                   const char **advice)
{
    struct source *text = translation->text;
    g_autoptr(GString) after = edits_splice(text, edits);
    struct edit *first = edits->pdata[0];
    g_assert(first);
    const char *problem = check_arguments(text, after, edits, failed);
    if (problem)
        return problem;
    *failed = first;
    if ((problem = check_loading(text, after, advice)))
        return problem;
    update_lengths(translation, first, (int64_t)after->len - text->size);

    if (segment_at(text, 0)->piece->style == PIECE_BYTES) {
        struct edit whole = *first;
        if (!bytes_respell(text, after, &whole))
            return "the byte array holds comments, which would be lost";
        add_edit(translation, &whole, whole.span, whole.text);
        return NULL;
    }
    FOR_EACH (struct edit *, edit, edits) {
        *failed = edit;
        if ((problem = translate_edit(translation, edit)))
            break;
    }
    return problem;
}

/* New code joins the code before it, ahead of any comment that ends that line. A directive cannot, nor be joined. */
static void keep_on_line(struct arena *arena, struct edit *edit)
{
    const struct token *before = token_before(edit->span.source, edit->span.begin);
    if (!strchr(edit->text, '\n') || strchr(edit->text, '#') || strstr(edit->text, "//") || !before ||
        (before->in_directive && directive_holding(edit->span) != directive_of(before)) ||
        edit->span.begin != edit->span.end)
        return;
    g_autoptr(GRegex) gap = g_regex_new("\\s*\\n\\s*", G_REGEX_RAW, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(gap, edit->text, -1, 0, " ", 0, NULL);
    edit->text = arena_printf(arena, " %s", g_strstrip(line));
    edit->span = span_finish(before->span);
}

/* Text that is all on one line has no layout to keep. */
static GPtrArray *tidied(struct arena *arena, struct source *text, const GPtrArray *edits)
{
    GPtrArray *copies = arena_list(arena);
    FOR_EACH (const struct edit *, edit, edits)
        g_ptr_array_add(copies, memcpy(ARENA_NEW(arena, struct edit), edit, sizeof *edit));
    const bool keeps_lines = text->embedding && text->embedding->keeps_lines;
    FOR_EACH (struct edit *, edit, keeps_lines ? copies : NULL)
        keep_on_line(arena, edit);
    edits_continue_macros(arena, text, copies);
    const struct token *first = token_from(text, 0), *last = token_before(text, text->size);
    if (!keeps_lines && first && last && !layout_is_one_line(span_join(first->span, last->span)))
        layout_tidy(text, copies);
    return copies;
}

const char *embedding_translate(struct arena *arena, struct source *text, const GPtrArray *edits, GPtrArray *result,
                                struct edit **failed, const char **advice)
{
    *advice = "move the kernel to a file or a plain string literal";
    GPtrArray *layer = tidied(arena, text, edits);
    while (layer->len > 0 && text->embedding) {
        struct translation translation = {arena, text, arena_list(arena)};
        const char *problem = translate_layer(&translation, layer, failed, advice);
        if (problem)
            return problem;
        layer = translation.edits;
        text = ((struct edit *)layer->pdata[0])->span.source;
    }
    g_ptr_array_extend(result, layer, NULL, NULL);
    return NULL;
}
