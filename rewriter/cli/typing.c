#include "cli/typing.h"

#include "model/file_name.h"
#include "model/ignore.h"
#include "model/path.h"

#include <string.h>

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool exists(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

const char *typed_several(struct arena *arena, const char *typed)
{
    return arena_printf(arena, "`%s` looks like several values; give each by itself, as in [a, b]", typed);
}

/* In a .gitignore a backslash escapes what follows, which only these need. */
static char *with_slashes(struct arena *arena, const char *typed)
{
    char *text = arena_printf(arena, "%s", typed);
    for (char *at = text; (at = strchr(at, '\\')); at++)
        if (!at[1] || !strchr(" #![]", at[1]))
            *at = '/';
    return text;
}

static bool matches_below(const struct ignore_list *list, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        if (ignore_matches(list, path, is_folder) || (is_folder && name[0] != '.' && matches_below(list, path)))
            return true;
    }
    return false;
}

/* A pattern that matches something is taken as it stands. This may read the whole tree, so ask it last. */
static bool matches_anything(struct arena *arena, const char *root, const char *pattern)
{
    return exists(root, pattern) ||
           matches_below(ignore_parse(arena, NULL, root, pattern + g_str_has_prefix(pattern, "./")), root);
}

/* A name may hold a space, but then none of its words is a pattern of its own. */
static bool lists_patterns(struct arena *arena, const char *root, const char *pattern)
{
    g_auto(GStrv) words = g_strsplit(pattern, " ", -1);
    bool is_list = matches("[,;](?![^[]*\\])|/ |\\*\\.\\w+ ", pattern);
    for (char **word = words; *words && words[1] && *word; word++)
        is_list |= **word && exists(root, *word);
    return is_list && !matches_anything(arena, root, pattern);
}

/* The root's entry that a pattern starts with, but for its letter case, a list's dash or typographic quotes; or NULL.
 */
static const char *entry_meant(struct arena *arena, const char *root, const char *pattern)
{
    pattern += g_str_has_prefix(pattern, "./") ? 2 : pattern[0] == '/';
    const char *first = arena_copy(arena, pattern, strcspn(pattern, "/"));
    g_autoptr(GRegex) marks = g_regex_new("^-|\xE2\x80[\x98\x99\x9C\x9D]|\xC2\xA0", G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(marks, first, -1, 0, "", 0, NULL);
    g_autoptr(GDir) entries = exists(root, first) ? NULL : g_dir_open(root, 0, NULL);
    const char *meant = NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_ascii_strcasecmp(name, bare) == 0 && (!meant || strcmp(name, meant) < 0))
            meant = arena_printf(arena, "%s", name);
    return meant;
}

/* A leading slash ties a pattern to the root, unless that makes no sense and the whole file system does. */
static bool is_absolute(struct arena *arena, const char *root, const char *pattern)
{
    if (pattern[0] != '/')
        return false;
    const char *top = arena_copy(arena, pattern, 1 + strcspn(pattern + 1, "/"));
    const char *real = path_resolve(arena, NULL, pattern);
    return (path_is_within(root, real) && strlen(root) > 1) ||
           (!exists(root, top) && matches("^/(?:home|Users)/.", pattern));
}

static const char *add_pattern(struct arena *arena, const struct ignore_list **list, const char *root,
                               const char *folder, const char *typed)
{
    bool is_negated = typed[0] == '!';
    const char *pattern = with_slashes(arena, typed + is_negated);
    if (lists_patterns(arena, root, pattern))
        return typed_several(arena, typed);
    bool is_foreign = matches("^(?:[A-Za-z]:/|~/|\\$[{(]?\\w)", pattern);
    if (is_foreign || matches("^\\.\\.?(?:/|$)", pattern) || is_absolute(arena, root, pattern)) {
        const char *below = is_foreign ? NULL : path_below(root, path_resolve(arena, folder, pattern));
        if (!below)
            return arena_printf(arena, "`%s` is not in the project; give a path from %s", typed, root);
        pattern =
            arena_printf(arena, "/%s%s", *below ? below : "*", *below && g_str_has_suffix(pattern, "/") ? "/" : "");
    }
    *list = ignore_parse(arena, *list, root, arena_printf(arena, "%s%s", is_negated ? "!" : "", pattern));
    return NULL;
}

const char *typed_exclude(struct arena *arena, struct settings *settings, const char *folder, const char *typed)
{
    return add_pattern(arena, &settings->excludes, settings->root, folder, typed);
}

const char *typed_exclude_complaint(struct arena *arena, const struct settings *settings, const char *typed)
{
    const char *pattern = with_slashes(arena, typed), *meant = entry_meant(arena, settings->root, pattern);
    if (!meant)
        return NULL;
    const char *path = arena_printf(arena, "%s/%s", settings->root, meant);
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if ((!is_folder && matches("^(?:\\.?/)?+.*/", pattern)) || ignore_matches(settings->excludes, path, is_folder) ||
        matches_anything(arena, settings->root, pattern))
        return NULL;
    return arena_printf(arena, "`%s` does not match `%s`; spell it so, or start it with **/ if it means another", typed,
                        meant);
}

/* What holds a signature back may lie around the project, or behind a link. */
const char *typed_vouch(struct arena *arena, struct settings *settings, const char *typed)
{
    const char *root = settings->root, *pattern = with_slashes(arena, typed),
               *real = path_resolve(arena, root, pattern);
    bool is_outside = !path_is_within(root, real) && (pattern[0] != '/' || is_absolute(arena, root, pattern));
    if (!is_outside || lists_patterns(arena, root, pattern))
        return add_pattern(arena, &settings->vouched, root, root, typed);
    settings->vouched = ignore_parse(arena, settings->vouched, "/", real);
    return NULL;
}

const char *typed_macro_complaint(struct arena *arena, const char *typed, bool may_have_value)
{
    /* Outside brackets and quotes, another definition follows the value. */
    static const char further[] =
        "^\\w+(?:\\([^)]*\\))?=(?:[^(\"'{]*?)(?:[\\s,;]+(?:-D\\w|\\w+=(?!=))|[,;]\\s*[A-Za-z_]\\w*$)";
    if (matches("^\\w+[\\s,;]+[-\\w]", typed) || matches(further, typed))
        return typed_several(arena, typed);
    if (matches(may_have_value ? "^[A-Za-z_][\\w$]*(?:\\([^)]*\\))?(?:=|$)" : "^[A-Za-z_][\\w$]*$", typed))
        return NULL;
    return arena_printf(arena, "expected %s, and not `%s`", may_have_value ? "NAME or NAME=VALUE" : "NAME", typed);
}

/* A folder that the build has yet to make is no fault. */
const char *typed_folder_complaint(struct arena *arena, const char *typed, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    if (matches("^(?:-I|~|[A-Za-z]:[\\\\/])|[$*]", typed))
        return arena_printf(arena, "there is no folder `%s`; give a plain path, as nothing in it is expanded", typed);
    return matches("[,;:]|/ ", typed) ? typed_several(arena, typed) : NULL;
}
