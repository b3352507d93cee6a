/* Decoding, and questions about decoded text. embedding_translate.c goes the other way. */
#include "edit/embedding_map.h"
#include "model/token.h"

#include <string.h>

struct decoder {
    GString *text;
    GArray *segments; /* NULL if only the text is wanted */
    const struct piece *piece;
};

static void emit(struct decoder *decoder, uint32_t begin, uint32_t end, const char *bytes, size_t size)
{
    struct segment segment = {.begin = decoder->text->len,
                              .end = decoder->text->len + size,
                              .spelling = {decoder->piece->span.source, begin, end},
                              .piece = decoder->piece};
    g_string_append_len(decoder->text, bytes, (gssize)size);
    if (decoder->segments && size > 0)
        g_array_append_val(decoder->segments, segment);
}

static const char *read_digits(const char *at, const char *limit, int base, int most, uint32_t *value)
{
    *value = 0;
    for (; at < limit && most-- > 0 && g_ascii_isxdigit(*at) && g_ascii_xdigit_value(*at) < base; at++)
        *value = *value * base + g_ascii_xdigit_value(*at);
    return at;
}

/* Reads what follows a backslash into `bytes`, and says where it ends. */
static const char *read_escape(const char *at, const char *limit, char bytes[static 8], size_t *size)
{
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    size_t blanks = strspn(at, " \t\r");
    uint32_t value = (unsigned char)*at;
    const char *end = at + 1, *letter = *at ? strchr(letters, *at) : NULL;
    *size = at[blanks] == '\n' ? 0 : 1;
    if (*size == 0)
        return at + blanks + 1;
    if (*at == 'u' || *at == 'U') {
        end = read_digits(at + 1, limit, 16, *at == 'u' ? 4 : 8, &value);
        *size = g_unichar_to_utf8(value, bytes);
        return end;
    }
    if (letter)
        value = (unsigned char)meanings[letter - letters];
    else if (*at == 'x')
        end = read_digits(at + 1, limit, 16, INT_MAX, &value);
    else if (*at >= '0' && *at <= '7')
        end = read_digits(at, limit, 8, 3, &value);
    bytes[0] = (char)value;
    return end;
}

static void decode_escaped(struct decoder *decoder, char introducer)
{
    struct span span = decoder->piece->span;
    const char *start = span.source->bytes, *limit = start + span.end;
    for (const char *at = start + span.begin; at < limit;) {
        const char *escape = memchr(at, introducer, limit - at);
        const char *stop = escape && escape + 1 < limit ? escape : limit;
        emit(decoder, at - start, stop - start, at, stop - at);
        if (stop == limit)
            break;
        char bytes[8] = {introducer};
        size_t size = 1;
        at = introducer == '\\' ? read_escape(stop + 1, limit, bytes, &size) : stop + 1 + (stop[1] == introducer);
        emit(decoder, stop - start, MIN(at, limit) - start, bytes, size);
    }
}

/* In a stringified argument only a written `\n` ends a line, which is how hosts get directives into one. The real line
 * ends are kept for their layout, except inside such a directive. */
static void decode_argument(struct decoder *decoder)
{
    struct span span = decoder->piece->span;
    const char *bytes = span.source->bytes;
    uint32_t done = span.begin;
    bool is_in_directive = false;
    FOR_EACH_TOKEN_IN (token, span) {
        const char *at = bytes + token->span.begin;
        if (token->span.begin < done)
            continue;
        if (is_in_directive && memchr(bytes + done, '\n', token->span.begin - done)) {
            emit(decoder, done, token->span.begin, " ", 1);
            done = token->span.begin;
        }
        bool ends_line = g_str_has_prefix(at, "\\n");
        if (!ends_line && !is_in_directive)
            continue;
        uint32_t end = ends_line ? token->span.begin : token->span.end;
        emit(decoder, done, end, bytes + done, end - done);
        done = end;
        if (ends_line) {
            done += strlen("\\n");
            emit(decoder, end, done, "\n", 1);
            is_in_directive = bytes[done + strspn(bytes + done, " \t\r\n")] == '#';
        }
    }
    emit(decoder, done, MAX(done, span.end), bytes + done, MAX(done, span.end) - done);
}

static void decode_bytes(struct decoder *decoder)
{
    FOR_EACH_TOKEN_IN (token, decoder->piece->span) {
        const char *spelling = token->span.source->bytes + token->span.begin;
        char bytes[8] = {spelling[1]};
        size_t size;
        if (token->kind == TOKEN_NUMBER)
            bytes[0] = (char)g_ascii_strtoull(spelling, NULL, 0);
        else if (token->kind != TOKEN_CHARACTER)
            continue;
        else if (spelling[1] == '\\')
            read_escape(spelling + 2, token->span.source->bytes + token->span.end, bytes, &size);
        emit(decoder, token->span.begin, token->span.end, bytes, 1);
    }
}

static void decode_piece(struct decoder *decoder)
{
    const struct piece *piece = decoder->piece;
    struct span span = piece->span;
    if (piece->style == PIECE_FIXED) {
        const char *value = piece->value ? piece->value : piece_mask(piece);
        emit(decoder, span.begin, span.end, value, strlen(value));
    } else if (piece->style == PIECE_ARGUMENT) {
        decode_argument(decoder);
    } else if (piece->style == PIECE_BYTES) {
        decode_bytes(decoder);
    } else if (piece->style == PIECE_QUOTED || piece->style == PIECE_FORMAT) {
        decode_escaped(decoder, piece->style == PIECE_QUOTED ? '\\' : '%');
    } else {
        emit(decoder, span.begin, span.end, span.source->bytes + span.begin, span.end - span.begin);
    }
}

void piece_read(const struct piece *piece, GString *text)
{
    decode_piece(&(struct decoder){.text = text, .piece = piece});
}

const char *piece_mask(const struct piece *piece)
{
    return arena_printf(piece->span.source->arena, MASK_PREFIX "%08x", g_str_hash(span_text(piece->span)));
}

static GArray *arena_array(struct arena *arena, unsigned item_size)
{
    return arena_adopt(arena, g_array_new(FALSE, FALSE, item_size), (GDestroyNotify)g_array_unref);
}

struct source *embedding_decode(struct arena *arena, GArray *pieces, const char *path)
{
    struct embedding *embedding = ARENA_NEW(arena, struct embedding);
    embedding->pieces = arena_adopt(arena, pieces, (GDestroyNotify)g_array_unref);
    embedding->segments = arena_array(arena, sizeof(struct segment));
    embedding->lengths = arena_array(arena, sizeof(struct span));
    embedding->splits_literals = true;

    g_autoptr(GString) bytes = g_string_new(NULL);
    for (unsigned i = 0; i < pieces->len; i++)
        decode_piece(&(struct decoder){bytes, embedding->segments, &g_array_index(pieces, struct piece, i)});
    while (bytes->len > 0 && bytes->str[bytes->len - 1] == '\0')
        g_string_truncate(bytes, bytes->len - 1);

    const char *name = g_array_index(pieces, struct piece, 0).span.source->name;
    struct source *text = source_new(arena, path, name, bytes->str, bytes->len);
    text->embedding = embedding;
    return text;
}

const struct segment *segment_at(const struct source *text, uint32_t offset)
{
    const GArray *segments = text->embedding->segments;
    unsigned low = 0, high = segments->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(segments, struct segment, middle).end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < segments->len ? &g_array_index(segments, struct segment, low) : NULL;
}

struct span segment_spelling(const struct segment *segment, uint32_t begin, uint32_t end)
{
    struct span whole = segment->spelling;
    begin = CLAMP(begin, segment->begin, segment->end);
    end = CLAMP(end, begin, segment->end);
    if (segment->piece->style != PIECE_FIXED && whole.end - whole.begin == segment->end - segment->begin)
        return (struct span){whole.source, whole.begin + begin - segment->begin, whole.begin + end - segment->begin};
    if (begin < end)
        return whole;
    return begin == segment->end ? span_finish(whole) : span_start(whole);
}

static struct span locate_once(struct span span)
{
    const struct source *text = span.source;
    const struct segment *first = segment_at(text, MIN(span.begin, MAX(text->size, 1) - 1));
    if (!first)
        return g_array_index(text->embedding->pieces, struct piece, 0).span;
    struct span from = segment_spelling(first, span.begin, span.end);
    const struct segment *last = span.end > span.begin ? segment_at(text, span.end - 1) : NULL;
    struct span to = last ? segment_spelling(last, span.begin, span.end) : from;
    return to.source == from.source && to.end >= from.end ? span_join(from, to) : from;
}

struct span embedding_locate(struct span span)
{
    while (span.source && span.source->embedding)
        span = locate_once(span);
    return span;
}

/* The segment that holds an offset, if that lies in the span. */
static const struct segment *segment_within(struct span span, uint32_t offset)
{
    return offset < span.end ? segment_at(span.source, offset) : NULL;
}

bool embedding_is_fixed(struct span span)
{
    if (!span.source || !span.source->embedding)
        return false;
    for (const struct segment *segment = segment_within(span, span.begin); segment;
         segment = segment_within(span, segment->end))
        if (segment->piece->style == PIECE_FIXED || embedding_is_fixed(segment_spelling(segment, span.begin, span.end)))
            return true;
    return false;
}

const char *embedding_copy(struct span span)
{
    if (!embedding_is_fixed(span))
        return span_text(span);
    g_autoptr(GString) copy = g_string_new(NULL);
    for (const struct segment *segment = segment_within(span, span.begin); segment;
         segment = segment_within(span, segment->end)) {
        struct span part = {span.source, MAX(span.begin, segment->begin), MIN(span.end, segment->end)};
        const char *text = NULL;
        if (segment->piece->style != PIECE_FIXED)
            text = embedding_is_fixed(part) ? embedding_copy(segment_spelling(segment, part.begin, part.end))
                                            : span_text(part);
        else if (segment->piece->repeat && part.begin == segment->begin && part.end == segment->end)
            text = piece_mask(segment->piece);
        if (!text)
            return NULL;
        g_string_append(copy, text);
    }
    return arena_copy(span.source->arena, copy->str, copy->len);
}

bool embedding_allows_directives(const struct source *text)
{
    if (text->embedding && text->embedding->loses_line_ends)
        return false;
    for (unsigned i = 0; text->embedding && i < text->embedding->pieces->len; i++) {
        const struct piece *piece = &g_array_index(text->embedding->pieces, struct piece, i);
        if (piece->style == PIECE_ARGUMENT || (i == 0 && !embedding_allows_directives(piece->span.source)))
            return false;
    }
    return true;
}

int64_t embedding_room(const struct source *text)
{
    const struct embedding *embedding = text->embedding;
    return embedding && embedding->capacity ? (int64_t)embedding->capacity - 1 - text->size : INT64_MAX;
}

void embedding_limit(struct embedding *embedding, int64_t capacity)
{
    if (capacity > 0 && capacity < UINT32_MAX && (!embedding->capacity || capacity < embedding->capacity))
        embedding->capacity = (uint32_t)capacity;
}

uint32_t text_longest_line(const GString *text)
{
    size_t longest = 0;
    for (size_t at = 0, size; at < text->len; at += size) {
        size = strcspn(text->str + at, "\n") + 1;
        longest = MAX(longest, size);
    }
    return longest;
}

uint32_t text_line_count(const GString *text)
{
    uint32_t count = 0;
    for (size_t at = 0; at < text->len; at += strcspn(text->str + at, "\n") + 1)
        count++;
    return count;
}

bool text_has_directive(struct source *text)
{
    FOR_EACH_TOKEN (token, text)
        if (token->starts_directive)
            return true;
    return false;
}

bool text_needs_line_ends(struct source *text)
{
    size_t count;
    const struct token *tokens = source_tokens(text, &count);
    for (size_t i = 0; i + 1 < count; i++)
        if (tokens[i].starts_directive || g_str_has_prefix(text->bytes + tokens[i].span.begin, "//"))
            return true;
    return false;
}
