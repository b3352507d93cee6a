/* A pattern is split at its slashes; fnmatch judges each part, and `**` stands for any number of parts.
 * As in git, the last pattern that matches decides, and a deeper file overrides a higher one. */
#include "model/ignore.h"

#include "model/file_name.h"

#include <fnmatch.h>
#include <string.h>

struct glob {
    char **parts;
    bool is_negated, is_anchored, wants_folder;
    char last; /* the byte that every match ends in, or 0; it spares most calls of fnmatch */
};

struct ignore_list {
    const struct ignore_list *outer;
    const char *folder;
    GPtrArray *globs;
};

static size_t trimmed_length(const char *line, size_t length)
{
    if (length && line[length - 1] == '\r')
        length--;
    while (length && line[length - 1] == ' ' && !(length > 1 && line[length - 2] == '\\'))
        length--;
    return length;
}

static struct glob *parse_glob(struct arena *arena, const char *line, size_t length)
{
    if (!length || line[0] == '#')
        return NULL;
    struct glob *glob = ARENA_NEW(arena, struct glob);
    glob->is_negated = line[0] == '!';
    glob->wants_folder = line[length - 1] == '/';
    g_autofree char *text = g_strndup(line + glob->is_negated, length - glob->is_negated - glob->wants_folder);
    if (!text[0] || strcmp(text, "/") == 0)
        return NULL;
    char last = text[strlen(text) - 1];
    glob->last = strchr("*?]", last) ? 0 : last;
    glob->is_anchored = strchr(text, '/') != NULL;

    /* A trailing `**` means what is inside a folder, and not the folder. */
    g_autofree char *whole = g_strconcat(text + (text[0] == '/'), g_str_has_suffix(text, "/**") ? "/*" : "", NULL);
    glob->parts = arena_adopt(arena, g_strsplit(whole, "/", -1), (GDestroyNotify)g_strfreev);
    return glob;
}

const struct ignore_list *ignore_parse(struct arena *arena, const struct ignore_list *outer, const char *folder,
                                       const char *text)
{
    struct ignore_list *list = ARENA_NEW(arena, struct ignore_list);
    *list = (struct ignore_list){outer, arena_printf(arena, "%s", folder), arena_list(arena)};
    if (g_str_has_prefix(text, "\xEF\xBB\xBF"))
        text += 3;
    while (*text) {
        size_t length = strcspn(text, "\n");
        struct glob *glob = parse_glob(arena, text, trimmed_length(text, length));
        if (glob)
            g_ptr_array_add(list->globs, glob);
        text += length + (text[length] == '\n');
    }
    return list;
}

const struct ignore_list *ignore_read(struct arena *arena, const struct ignore_list *outer, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, ".gitignore", NULL);
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return outer;
    return ignore_parse(arena, outer, folder, text);
}

/* Only the latest `**` is ever retried, which keeps the time quadratic at worst. */
static bool parts_match(char *const *globs, char *const *names)
{
    char *const *retry_globs = NULL, *const *retry_names = NULL;
    while (*names) {
        if (*globs && strcmp(*globs, "**") == 0) {
            retry_globs = ++globs;
            retry_names = names;
        } else if (*globs && fnmatch(*globs, *names, 0) == 0) {
            globs++;
            names++;
        } else if (retry_globs) {
            globs = retry_globs;
            names = ++retry_names;
        } else {
            return false;
        }
    }
    return !*globs;
}

static bool glob_matches(const struct glob *glob, const char *relative)
{
    if (!glob->is_anchored)
        return fnmatch(glob->parts[0], path_base_name(relative), 0) == 0;
    g_auto(GStrv) names = g_strsplit(relative, "/", -1);
    return parts_match(glob->parts, names);
}

bool ignore_matches(const struct ignore_list *list, const char *path, bool is_folder)
{
    char last = path[strlen(path) - 1];
    for (; list; list = list->outer) {
        const char *relative = path_below(list->folder, path);
        for (unsigned i = list->globs->len; relative && *relative && i-- > 0;) {
            const struct glob *glob = list->globs->pdata[i];
            if ((is_folder || !glob->wants_folder) && (!glob->last || glob->last == last) &&
                glob_matches(glob, relative))
                return !glob->is_negated;
        }
    }
    return false;
}

bool ignore_covers(const struct ignore_list *list, const char *path, bool is_folder)
{
    g_autofree char *prefix = g_strdup(path);
    for (char *slash; list && (slash = strrchr(prefix, '/')); *slash = '\0', is_folder = true)
        if (ignore_matches(list, prefix, is_folder))
            return true;
    return false;
}
