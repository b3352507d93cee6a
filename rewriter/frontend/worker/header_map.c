/* clang's header map: a hash table from the name in an #include, in any case, to a path. */
#include "frontend/worker/parse.h"

#include <string.h>

struct map_head {
    uint32_t magic;
    uint16_t version, reserved;
    uint32_t strings_offset, entries, buckets, longest_path;
};

/* Offsets among the strings. A key of 0 marks a free bucket. */
struct map_bucket {
    uint32_t key, prefix, suffix;
};

static uint32_t add_string(GString *strings, const char *text, size_t size)
{
    uint32_t offset = strings->len;
    g_string_append_c(g_string_append_len(strings, text, (gssize)size), '\0');
    return offset;
}

const char *header_map(struct arena *arena, const GPtrArray *aliases)
{
    enum { MAGIC = 0x686d6170, HASH_FACTOR = 13 };
    uint32_t count = 1U << g_bit_storage(2UL * aliases->len);
    struct map_bucket *buckets = ARENA_ARRAY(arena, struct map_bucket, count);
    g_autoptr(GString) strings = g_string_new_len("", 1);
    FOR_EACH (const char *, alias, aliases) {
        size_t size = strcspn(alias, "\"");
        uint32_t hash = 0;
        for (size_t i = 0; i < size; i++)
            hash += (uint32_t)g_ascii_tolower(alias[i]) * HASH_FACTOR;
        while (buckets[hash % count].key)
            hash++;
        const char *path = alias + size + (alias[size] != '\0');
        buckets[hash % count].key = add_string(strings, alias, size);
        buckets[hash % count].suffix = add_string(strings, path, strlen(path));
    }
    size_t table_size = count * sizeof *buckets;
    struct map_head head = {MAGIC, 1, 0, sizeof head + table_size, aliases->len, count, strings->len};
    g_string_prepend_len(strings, (const char *)buckets, (gssize)table_size);
    g_string_prepend_len(strings, (const char *)&head, sizeof head);
    return memory_file(arena, strings->str, strings->len);
}
