/* Whatever the bytes of a cache entry or of a worker's answer, reading them is safe, and a unit that is accepted is
 * sound. The checksum would stop nearly every input, so each is also read as an image and as dependencies. */
#include "cache/sample.h"
#include "frontend/entry.h"
#include "frontend/image.h"
#include "fuzz.h"
#include "model/node.h"

#include <string.h>

static bool has_read_nodes;

#ifdef FUZZ_REPLAY
/* Seeds of an older format are refused at once, and would leave most of the decoder untried. */
__attribute__((destructor)) static void check_seeds(void)
{
    if (!has_read_nodes)
        g_error("no seed is a valid image; run build/bin/write-cache-seeds tests/fuzz/seeds/cache");
}
#endif

static struct source *find_nothing(void *context, const char *path)
{
    (void)context;
    (void)path;
    return NULL;
}

static void check_span(struct span span)
{
    g_assert(!span.source || (span.begin <= span.end && span.end <= span.source->size));
}

static void check_unit(const struct unit *unit)
{
    FOR_EACH (struct node *, root, unit->roots) {
        has_read_nodes = true;
        FOR_EACH_NODE (node, root) {
            g_assert(node->type && node->type->name && node->expansion.source && node->unit == unit);
            g_assert(!node->symbol || (node->symbol->name && node->symbol->type));
            check_span(node->spelling);
            check_span(node->expansion);
            check_span(node->name);
        }
    }
    FOR_EACH (struct symbol *, symbol, unit->symbols)
        check_span(symbol->at);
}

static void read_image(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    struct source *source = source_new(arena, g_intern_string("/tree/a.c"), "a.c", sample_text, strlen(sample_text));
    struct unit *unit = unit_new(arena, source, LANGUAGE_C);
    GByteArray *bytes = g_byte_array_append(sources_part(arena, source), data, size);
    g_autoptr(GBytes) image = g_byte_array_free_to_bytes(bytes);
    if (image_read(arena, image, unit, (struct image_reader){.find = find_nothing}))
        check_unit(unit);
    g_autoptr(GBytes) raw = g_bytes_new(data, size);
    image_read(arena, raw, unit_new(arena, source, LANGUAGE_C), (struct image_reader){.find = find_nothing});
    arena_free(arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) entry = g_bytes_new(data, size);
    struct dependencies dependencies;
    g_autoptr(GBytes) result = entry_open(entry, &dependencies);
    g_assert(!result || g_bytes_get_size(result) < size);

    dependencies = (struct dependencies){data, data + size};
    for (struct dependency dependency; dependency_next(&dependencies, &dependency);)
        g_assert((const uint8_t *)dependency.path + strlen(dependency.path) < data + size);
    read_image(data, size);
    return 0;
}
