/* The walk leaves out what git ignores, unless git tracks it or the command line names it. It follows links to files,
 * and none to folders: those of the project are reached by their own names, and the others are not the project's. */
#include "scan/walk.h"

#include "edit/write.h"
#include "model/ignore.h"
#include "scan/tracked.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

struct walk {
    struct arena *arena;
    const struct settings *settings;
    GHashTable *ignored; /* the files and folders that were passed over */
    struct listing listing;
};

/* What holds inside one folder. */
struct scope {
    const struct ignore_list *ignores;
    bool is_excluded, is_recursive;
};

static void walk_folder(struct walk *walk, const char *folder, struct scope scope);

static bool is_bookkeeping(const char *name)
{
    static const char *const names[] = {".", "..", ".git", ".hg", ".svn", ".jj", "CMakeFiles", NULL};
    return (name[0] == '.' || name[0] == 'C') && g_strv_contains(names, name);
}

static void add_named_file(struct walk *walk, const char *path)
{
    const char *real = path_resolve(walk->arena, NULL, path);
    if (g_file_test(real, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(settings_excludes(walk->settings, real) ? walk->listing.excluded : walk->listing.files,
                        (char *)real);
}

static unsigned char entry_type(const struct dirent *entry, const char *path)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN || lstat(path, &status) != 0)
        return entry->d_type;
    return IFTODT(status.st_mode);
}

static void walk_entry(struct walk *walk, char *path, unsigned char type, struct scope scope)
{
    if (type == DT_REG && write_is_journal(path_base_name(path))) {
        g_ptr_array_add(walk->listing.journals, path);
        return;
    }
    if (ignore_matches(scope.ignores, path, type == DT_DIR)) {
        g_hash_table_add(walk->ignored, path);
        return;
    }
    scope.is_excluded |= ignore_matches(walk->settings->excludes, path, type == DT_DIR);
    if (type == DT_DIR && scope.is_recursive)
        walk_folder(walk, path, scope);
    else if (type == DT_REG)
        g_ptr_array_add(scope.is_excluded ? walk->listing.excluded : walk->listing.files, path);
    else if (type == DT_LNK && !scope.is_excluded)
        add_named_file(walk, path);
}

static void walk_folder(struct walk *walk, const char *folder, struct scope scope)
{
    DIR *stream = opendir(folder);
    if (!stream) {
        if (!scope.is_excluded)
            g_ptr_array_add(walk->listing.unreadable, (char *)folder);
        return;
    }
    scope.ignores = ignore_read(walk->arena, scope.ignores, folder, ".gitignore");
    g_autoptr(GString) path = g_string_new(folder[1] ? folder : "");
    size_t length = g_string_append_c(path, '/')->len;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (is_bookkeeping(entry->d_name))
            continue;
        g_string_append(g_string_truncate(path, length), entry->d_name);
        walk_entry(walk, arena_copy(walk->arena, path->str, path->len), entry_type(entry, path->str), scope);
    }
    closedir(stream);
}

static void walk_from(struct walk *walk, const char *folder, bool is_recursive)
{
    bool is_ignored;
    const struct ignore_list *ignores = ignore_above(walk->arena, walk->settings->repository, folder, &is_ignored);
    walk_folder(walk, folder,
                (struct scope){is_ignored ? NULL : ignores, ignore_covers(walk->settings->excludes, folder, true),
                               is_recursive});
}

static bool was_ignored(const struct walk *walk, const char *path)
{
    g_autofree char *prefix = g_strdup(path);
    for (char *slash; (slash = strrchr(prefix, '/')); *slash = '\0')
        if (g_hash_table_contains(walk->ignored, prefix))
            return true;
    return false;
}

/* A file alone says little, so without a project its neighbours are read too. */
static void walk_given(struct walk *walk, const char *path)
{
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    const char *folder = is_folder ? path : path_folder(walk->arena, path);
    if (!walk->settings->reads_whole_root || !path_below(walk->settings->root, path) || was_ignored(walk, folder))
        walk_from(walk, folder, is_folder);
    if (!is_folder)
        add_named_file(walk, path);
}

static void add_tracked(struct walk *walk)
{
    const char *repository = walk->settings->repository;
    if (!repository || !g_hash_table_size(walk->ignored))
        return;
    FOR_EACH (const char *, relative, tracked_files(walk->arena, repository)) {
        g_autofree char *path = g_strconcat(repository, "/", relative, NULL);
        if (was_ignored(walk, path))
            add_named_file(walk, path);
    }
}

struct listing walk_project(struct arena *arena, const struct settings *settings)
{
    struct walk walk = {arena,
                        settings,
                        arena_text_table(arena),
                        {arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena)}};
    if (settings->reads_whole_root)
        walk_from(&walk, settings->root, true);
    FOR_EACH (const char *, path, settings->paths)
        walk_given(&walk, path);
    add_tracked(&walk);
    sort_uniquely(walk.listing.files);
    sort_uniquely(walk.listing.excluded);
    sort_uniquely(walk.listing.journals);
    sort_uniquely(walk.listing.unreadable);
    return walk.listing;
}
