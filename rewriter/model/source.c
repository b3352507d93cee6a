#include "model/source.h"

#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

struct source *source_new(struct arena *arena, const char *path, const char *name, const char *bytes, size_t size)
{
    struct source *source = ARENA_NEW(arena, struct source);
    source->path = g_intern_string(path);
    source->name = g_intern_string(name);
    source->bytes = arena_copy(arena, bytes, size);
    source->size = (uint32_t)size;
    source->arena = arena;
    return source;
}

uint32_t source_start(const struct source *source)
{
    return g_str_has_prefix(source->bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

const char *source_newline(const struct source *source, uint32_t offset)
{
    const char *end = memchr(source->bytes + offset, '\n', source->size - offset);
    if (!end)
        end = memrchr(source->bytes, '\n', offset);
    return end && end > source->bytes && end[-1] == '\r' ? "\r\n" : "\n";
}

static const GArray *line_starts(struct source *source)
{
    if (source->line_starts)
        return source->line_starts;
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t start = source_start(source);
    for (const char *end = source->bytes; end; start = end ? (uint32_t)(end - source->bytes) + 1 : 0) {
        g_array_append_val(starts, start);
        end = memchr(source->bytes + start, '\n', source->size - start);
    }
    return source->line_starts = arena_adopt(source->arena, starts, (GDestroyNotify)g_array_unref);
}

static unsigned line_index(const GArray *starts, uint32_t offset)
{
    unsigned low = 0, high = starts->len;
    while (high - low > 1) {
        unsigned middle = (low + high) / 2;
        *(g_array_index(starts, uint32_t, middle) <= offset ? &low : &high) = middle;
    }
    return low;
}

struct position span_position(struct span span)
{
    if (!span.source)
        return (struct position){1, 1};
    const GArray *starts = line_starts(span.source);
    unsigned line = line_index(starts, span.begin);
    uint32_t start = g_array_index(starts, uint32_t, line);
    return (struct position){line + 1, MAX(span.begin, start) - start + 1};
}

struct span span_line(struct span span)
{
    if (!span.source)
        return span;
    const GArray *starts = line_starts(span.source);
    unsigned line = line_index(starts, span.begin);
    span.begin = g_array_index(starts, uint32_t, line);
    span.end = line + 1 < starts->len ? g_array_index(starts, uint32_t, line + 1) - 1 : span.source->size;
    if (span.end > span.begin && span.source->bytes[span.end - 1] == '\r')
        span.end--;
    return span;
}

struct span span_start(struct span span)
{
    return (struct span){span.source, span.begin, span.begin};
}

struct span span_finish(struct span span)
{
    return (struct span){span.source, span.end, span.end};
}

struct span span_join(struct span first, struct span last)
{
    if (!first.source || first.source != last.source)
        return (struct span){0};
    return (struct span){first.source, MIN(first.begin, last.begin), MAX(first.end, last.end)};
}

bool span_equal(struct span a, struct span b)
{
    return a.source == b.source && a.begin == b.begin && a.end == b.end;
}

bool span_contains(struct span outer, struct span inner)
{
    return outer.source && outer.source == inner.source && outer.begin <= inner.begin && inner.end <= outer.end;
}

bool span_is(struct span span, const char *text)
{
    size_t size = span.end - span.begin;
    return span.source && (size == 0 || span.source->bytes[span.begin] == text[0]) && strlen(text) == size &&
           memcmp(span.source->bytes + span.begin, text, size) == 0;
}

int span_compare(struct span a, struct span b)
{
    int order =
        a.source == b.source ? 0 : g_strcmp0(a.source ? a.source->path : NULL, b.source ? b.source->path : NULL);
    if (order)
        return order;
    if (a.begin != b.begin)
        return a.begin < b.begin ? -1 : 1;
    return (a.end > b.end) - (a.end < b.end);
}

const char *span_text(struct span span)
{
    return span.source ? arena_copy(span.source->arena, span.source->bytes + span.begin, span.end - span.begin) : "";
}

static guint hash_span(gconstpointer key)
{
    const struct span *span = key;
    return g_direct_hash(span->source) ^ (span->begin * 2654435761u);
}

static gboolean same_span(gconstpointer a, gconstpointer b)
{
    return span_equal(*(const struct span *)a, *(const struct span *)b);
}

GHashTable *span_table(struct arena *arena)
{
    return arena_adopt(arena, g_hash_table_new(hash_span, same_span), (GDestroyNotify)g_hash_table_unref);
}
