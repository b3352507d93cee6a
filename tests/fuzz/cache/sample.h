/* The source that the cache's seeds are images of. A seed leaves out the image's first part, which has the paths and
 * hashes of its sources. */
#ifndef TESTS_FUZZ_CACHE_SAMPLE_H
#define TESTS_FUZZ_CACHE_SAMPLE_H

#include "frontend/image.h"
#include "frontend/job.h"

static const char sample_text[] =
    "struct tile { void *mem; int ids[2]; };\nint take(struct tile *t) { return t->ids[1] + 2; }\n";

static inline GByteArray *sources_part(struct arena *arena, struct source *source)
{
    enum { AFTER_SOURCES = 10 }; /* bytes in the image of an empty unit */
    GByteArray *bytes = g_bytes_unref_to_array(image_write(unit_new(arena, source, LANGUAGE_C), NULL));
    return g_byte_array_set_size(bytes, bytes->len - AFTER_SOURCES);
}

#endif
