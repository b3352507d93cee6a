#include "model/path.h"

#include <glib.h>
#include <string.h>

bool path_is_within(const char *folder, const char *path)
{
    size_t size = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(folder, path, size) == 0 && (path[size] == '/' || path[size] == '\0');
}

char *path_relative(const char *folder, const char *path)
{
    GString *way = g_string_new(NULL);
    g_autofree char *shared = g_strdup(folder);
    for (char *slash; !path_is_within(shared, path) && (slash = strrchr(shared, '/')); *slash = '\0')
        g_string_append(way, "../");
    const char *rest = path + MIN(strlen(shared), strlen(path));
    g_string_append(way, rest + (*rest == '/'));
    return g_string_free(way->len ? way : g_string_append_c(way, '.'), FALSE);
}

unsigned path_closeness(const char *a, const char *b)
{
    unsigned folders = 0;
    for (; *a && *a == *b; a++, b++)
        folders += *a == '/';
    return folders;
}
