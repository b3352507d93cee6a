/* An entry is a checksum of the rest, the size of the dependencies, those, and the result. A dependency is its kind,
 * its stamp, and its path with a NUL. */
#include "frontend/entry.h"

#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

struct head {
    uint64_t checksum, dependencies_size;
};

enum { PATH_OFFSET = 1 + sizeof(uint64_t) };

uint64_t content_stamp(const char *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

/* The time of the last change of status cannot be set back, as the time of modification can. */
static uint64_t stamp_before(const char *path, int64_t second)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode) || status.st_ctim.tv_sec >= second)
        return 0;
    int64_t facts[] = {status.st_size, (int64_t)status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts) | 1;
}

uint64_t status_stamp(const char *path)
{
    return stamp_before(path, INT64_MAX);
}

uint64_t settled_stamp(const char *path)
{
    enum { COARSEST_CLOCK_SECONDS = 2 };
    return stamp_before(path, g_get_real_time() / G_USEC_PER_SEC - COARSEST_CLOCK_SECONDS);
}

void dependency_append(GByteArray *dependencies, struct dependency dependency)
{
    uint8_t kind = dependency.kind;
    g_byte_array_append(dependencies, &kind, 1);
    g_byte_array_append(dependencies, (const uint8_t *)&dependency.stamp, sizeof dependency.stamp);
    g_byte_array_append(dependencies, (const uint8_t *)dependency.path, strlen(dependency.path) + 1);
}

bool dependency_next(struct dependencies *rest, struct dependency *dependency)
{
    ptrdiff_t size = rest->end - rest->next;
    const uint8_t *last = size > PATH_OFFSET ? memchr(rest->next + PATH_OFFSET, 0, size - PATH_OFFSET) : NULL;
    if (!last)
        return false;
    dependency->kind = rest->next[0];
    memcpy(&dependency->stamp, rest->next + 1, sizeof dependency->stamp);
    dependency->path = (const char *)rest->next + PATH_OFFSET;
    rest->next = last + 1;
    return true;
}

bool statuses_hold(struct dependencies dependencies)
{
    for (struct dependency dependency; dependency_next(&dependencies, &dependency);)
        if (status_stamp(dependency.path) != dependency.stamp)
            return false;
    return true;
}

static uint64_t checksum_of(const uint8_t *entry, size_t size)
{
    return XXH3_64bits(entry + sizeof(uint64_t), size - sizeof(uint64_t));
}

GBytes *entry_new(const GByteArray *dependencies, GBytes *result)
{
    struct head head = {.dependencies_size = dependencies->len};
    GByteArray *entry = g_byte_array_sized_new(sizeof head + dependencies->len + g_bytes_get_size(result));
    g_byte_array_append(entry, (const uint8_t *)&head, sizeof head);
    g_byte_array_append(entry, dependencies->data, dependencies->len);
    g_byte_array_append(entry, g_bytes_get_data(result, NULL), g_bytes_get_size(result));
    head.checksum = checksum_of(entry->data, entry->len);
    memcpy(entry->data, &head, sizeof head);
    return g_byte_array_free_to_bytes(entry);
}

GBytes *entry_open(GBytes *entry, struct dependencies *dependencies)
{
    gsize size = 0;
    const uint8_t *bytes = entry ? g_bytes_get_data(entry, &size) : NULL;
    struct head head;
    if (size < sizeof head)
        return NULL;
    memcpy(&head, bytes, sizeof head);
    if (head.dependencies_size > size - sizeof head || head.checksum != checksum_of(bytes, size))
        return NULL;
    size_t result = sizeof head + head.dependencies_size;
    *dependencies = (struct dependencies){bytes + sizeof head, bytes + result};
    return g_bytes_new_from_bytes(entry, result, size - result);
}

GBytes *entry_load(const char *path)
{
    char *bytes;
    gsize size;
    bool is_read = g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &bytes, &size, NULL);
    return is_read ? g_bytes_new_take(bytes, size) : NULL;
}

bool entry_save(const char *path, GBytes *entry)
{
    gsize size;
    const char *bytes = g_bytes_get_data(entry, &size);
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, bytes, (gssize)size, flags, 0600, NULL);
}
