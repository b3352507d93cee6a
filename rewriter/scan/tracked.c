/* Reads versions 2 to 4 of git's index, with SHA-1 names. Running git would run what the tree's configuration says. */
#include "scan/tracked.h"

#include "model/file_name.h"

#include <string.h>

enum { HEADER_SIZE = 12, FLAGS_OFFSET = 60, ENTRY_SIZE = 62, FLAG_EXTENDED = 0x40, LONGEST_PATH = 4096 };

struct index_reader {
    const uint8_t *next, *end;
    uint32_t version;
    GString *path; /* version 4 spells each path as a change to the one before */
};

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool drop_suffix(struct index_reader *reader)
{
    size_t dropped = 0;
    for (; reader->next < reader->end && dropped <= reader->path->len; dropped = (dropped + 1) << 7) {
        uint8_t byte = *reader->next++;
        dropped |= byte & 0x7F;
        if (byte & 0x80)
            continue;
        if (dropped > reader->path->len)
            return false;
        g_string_truncate(reader->path, reader->path->len - dropped);
        return true;
    }
    return false;
}

static bool read_entry(struct index_reader *reader)
{
    const uint8_t *entry = reader->next;
    if (reader->end - entry < ENTRY_SIZE + 2)
        return false;
    reader->next += ENTRY_SIZE + (entry[FLAGS_OFFSET] & FLAG_EXTENDED ? 2 : 0);
    if (reader->version < 4)
        g_string_truncate(reader->path, 0);
    else if (!drop_suffix(reader))
        return false;
    const uint8_t *nul = memchr(reader->next, 0, reader->end - reader->next);
    if (!nul)
        return false;
    g_string_append(reader->path, (const char *)reader->next);
    ptrdiff_t length = reader->version < 4 ? (nul - entry + 8) & ~7 : nul - entry + 1;
    reader->next = entry + MIN(length, reader->end - entry);
    return reader->path->len < LONGEST_PATH;
}

GPtrArray *tracked_parse(struct arena *arena, const uint8_t *bytes, size_t size)
{
    GPtrArray *paths = arena_list(arena);
    if (size < HEADER_SIZE || memcmp(bytes, "DIRC", 4) != 0)
        return paths;
    g_autoptr(GString) path = g_string_new("");
    struct index_reader reader = {bytes + HEADER_SIZE, bytes + size, big_endian(bytes + 4), path};
    for (uint32_t left = big_endian(bytes + 8); left && read_entry(&reader); left--)
        g_ptr_array_add(paths, arena_copy(arena, path->str, path->len));
    return paths;
}

static char *read_regular(const char *path, size_t *size)
{
    char *bytes = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &bytes, size, NULL);
    return bytes;
}

GPtrArray *tracked_files(struct arena *arena, const char *repository)
{
    /* In a submodule or a second work tree, .git is a file that names the folder. */
    const char *folder = arena_printf(arena, "%s/.git", repository);
    g_autofree char *pointer = read_regular(folder, NULL);
    if (pointer && g_str_has_prefix(pointer, "gitdir:"))
        folder = path_resolve(arena, repository, g_strstrip(pointer + strlen("gitdir:")));
    size_t size = 0;
    g_autofree char *index = read_regular(arena_printf(arena, "%s/index", folder), &size);
    return tracked_parse(arena, (const uint8_t *)index, index ? size : 0);
}
