#include "model/file_name.h"

#include "model/path.h"

#include <stdlib.h>
#include <string.h>

const char *path_below(const char *folder, const char *path)
{
    if (!path_is_within(folder, path))
        return NULL;
    path += strlen(folder);
    return path + (*path == '/');
}

const char *path_resolve(struct arena *arena, const char *base, const char *path)
{
    g_autofree char *joined = base && !g_path_is_absolute(path) ? g_build_filename(base, path, NULL) : g_strdup(path);
    char *real = realpath(joined, NULL);
    if (real)
        return arena_adopt(arena, real, free);
    g_autofree char *plain = g_canonicalize_filename(joined, NULL);
    const char *folder = path_resolve(arena, NULL, path_folder(arena, plain));
    return arena_adopt(arena, g_build_filename(folder, path_base_name(plain), NULL), g_free);
}

const char *path_folder(struct arena *arena, const char *path)
{
    return arena_adopt(arena, g_path_get_dirname(path), g_free);
}

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_shown(struct arena *arena, const char *path)
{
    return arena_adopt(arena, path_relative(path_resolve(arena, NULL, "."), path), g_free);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void sort_uniquely(GPtrArray *texts)
{
    g_ptr_array_sort(texts, compare_texts);
    unsigned kept = 0;
    for (unsigned i = 0; i < texts->len; i++)
        if (!kept || strcmp(texts->pdata[kept - 1], texts->pdata[i]) != 0)
            texts->pdata[kept++] = texts->pdata[i];
    g_ptr_array_set_size(texts, kept);
}

const char *printable(struct arena *arena, const char *text)
{
    g_autoptr(GString) result = g_string_new("");
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        bool is_valid = character < (gunichar)-2;
        if (is_valid && (character == '\t' || !g_unichar_iscntrl(character)))
            g_string_append_unichar(result, character);
        else
            g_string_append_c(result, g_ascii_isspace(*text) ? ' ' : '?');
        text = is_valid ? g_utf8_next_char(text) : text + 1;
    }
    return arena_copy(arena, result->str, result->len);
}
