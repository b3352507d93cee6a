/* In a work tree git says which files there are; any other folder is walked, less what its .gitignore files name.
 * Links to files are followed. Links to folders are not: those of the project are reached by their own names, and the
 * others are not the project's. */
#include "scan/listing.h"

#include "model/ignore.h"
#include "model/path.h"
#include "scan/git.h"
#include "scan/scan.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_LINKED_ENTRIES = 100000 };

struct lister {
    struct arena *arena;
    const struct settings *settings;
    struct listing *listing;
    enum outside_cause cause; /* of all that is met from here on; OUTSIDE_NOT in the project */
    unsigned entries;         /* met behind links */
};

static void list_folder(struct lister *lister, const char *folder, const struct ignore_list *ignores, bool is_deep);

static void add_outside(struct lister *lister, const char *path, enum outside_cause cause)
{
    struct outside_file *file = ARENA_NEW(lister->arena, struct outside_file);
    *file = (struct outside_file){path, cause};
    g_ptr_array_add(lister->listing->outside, file);
}

static bool is_journal(const char *path)
{
    return g_str_has_suffix(path, "/" PREPARING_NAME) || g_str_has_suffix(path, "/" JOURNAL_NAME);
}

static void add_file(struct lister *lister, const char *path)
{
    if (lister->cause)
        add_outside(lister, path, lister->cause);
    else if (is_journal(path))
        g_ptr_array_add(lister->listing->journals, (char *)path);
    else if (settings_excludes(lister->settings, path))
        add_outside(lister, path, OUTSIDE_EXCLUDED);
    else if (settings_passes_over(lister->settings, path))
        add_outside(lister, path, OUTSIDE_UNTRACKED);
    else
        g_ptr_array_add(lister->listing->files, (char *)path);
}

static void add_unreadable(struct lister *lister, const char *folder)
{
    if (!lister->cause && !ignore_covers(lister->settings->excludes, folder, true))
        g_ptr_array_add(lister->listing->unreadable, (char *)folder);
}

static void add_link(struct lister *lister, const char *path)
{
    const char *real = path_resolve(lister->arena, NULL, path);
    if (g_file_test(real, G_FILE_TEST_IS_DIR))
        list_add_once(lister->listing->links, g_intern_string(real));
    else if (g_file_test(real, G_FILE_TEST_IS_REGULAR) && settings_excludes(lister->settings, path))
        add_outside(lister, real, OUTSIDE_EXCLUDED);
    else if (g_file_test(real, G_FILE_TEST_IS_REGULAR))
        add_file(lister, real);
}

/* `is_deep` says whether a folder is entered. A file that cannot be looked at is listed, to be reported later. */
static void add_entry(struct lister *lister, const char *path, unsigned char type, const struct ignore_list *ignores,
                      bool is_deep)
{
    struct stat status;
    if (type == DT_UNKNOWN)
        type = lstat(path, &status) == 0 ? IFTODT(status.st_mode) : errno == EACCES ? DT_REG : DT_UNKNOWN;
    if (ignore_matches(ignores, path, type == DT_DIR) && !is_journal(path))
        return;
    if (type == DT_REG)
        add_file(lister, path);
    else if (type == DT_LNK)
        add_link(lister, path);
    else if (type == DT_DIR && is_deep && !git_is_second_checkout(path))
        list_folder(lister, path, ignores, true);
}

static void add_skipped(struct lister *lister, const struct git_file *file)
{
    add_outside(lister, file->path, OUTSIDE_SPARSE);
    g_ptr_array_add(lister->listing->skipped, (void *)file);
}

/* Takes those that lie in `folder` and not in `but`, which may be NULL. */
static void add_git_files(struct lister *lister, const GPtrArray *files, const char *folder, const char *but)
{
    FOR_EACH (const struct git_file *, file, files) {
        if (!path_is_within(folder, file->path) || (but && path_is_within(but, file->path)) ||
            strstr(file->path + strlen(folder), "/CMakeFiles/"))
            continue;
        if (file->state == GIT_UNREADABLE)
            add_unreadable(lister, file->path);
        else if (file->object && files == lister->settings->git_files && !g_file_test(file->path, G_FILE_TEST_EXISTS))
            add_skipped(lister, file);
        else
            add_entry(lister, file->path, DT_UNKNOWN, NULL, true);
    }
}

static bool is_bookkeeping(const char *name)
{
    static const char *const names[] = {".", "..", ".git", ".hg", ".svn", ".jj", "CMakeFiles", NULL};
    return (name[0] == '.' || name[0] == 'C') && g_strv_contains(names, name);
}

static void walk_folder(struct lister *lister, const char *folder, const struct ignore_list *ignores, bool is_deep)
{
    DIR *stream = opendir(folder);
    if (!stream) {
        add_unreadable(lister, folder);
        return;
    }
    ignores = ignore_read(lister->arena, ignores, folder);
    for (const struct dirent *entry; lister->entries <= MOST_LINKED_ENTRIES && (entry = readdir(stream));) {
        lister->entries += lister->cause == OUTSIDE_LINKED;
        if (!is_bookkeeping(entry->d_name))
            add_entry(lister, arena_printf(lister->arena, "%s/%s", folder[1] ? folder : "", entry->d_name),
                      entry->d_type, ignores, is_deep);
    }
    closedir(stream);
}

/* A nested repository that git cannot read is walked, so that no file of it is missed. */
static void list_folder(struct lister *lister, const char *folder, const struct ignore_list *ignores, bool is_deep)
{
    const GPtrArray *files =
        is_deep && git_is_top(folder) ? git_list(lister->arena, folder, &(const char *){NULL}) : NULL;
    if (files)
        add_git_files(lister, files, folder, NULL);
    else
        walk_folder(lister, folder, ignores, is_deep);
}

static bool has_listed(const struct listing *listing, const char *folder)
{
    FOR_EACH (const char *, path, listing->files)
        if (path_is_within(folder, path))
            return true;
    return false;
}

/* What the command line names is read even if git ignores it. A file alone says little, so its neighbours come too. */
static void list_given(struct lister *lister, const char *path)
{
    const struct settings *settings = lister->settings;
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    const char *folder = is_folder ? path : path_folder(lister->arena, path);
    if (!settings->reads_whole_root || (strcmp(folder, settings->root) != 0 && !has_listed(lister->listing, folder)))
        list_folder(lister, folder, NULL, is_folder);
    if (!is_folder)
        add_link(lister, path);
}

static int compare_outside(const void *a, const void *b)
{
    const struct outside_file *first = *(void *const *)a, *second = *(void *const *)b;
    int order = strcmp(first->path, second->path);
    return order ? order : (int)first->cause - (int)second->cause;
}

/* A link may lead to a file that is listed by its own name. */
static void sort_outside(struct listing *listing)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (char *, path, listing->outside->len ? listing->files : NULL)
        g_hash_table_add(seen, path);
    g_ptr_array_sort(listing->outside, compare_outside);
    int kept = 0;
    FOR_EACH (struct outside_file *, file, listing->outside)
        if (g_hash_table_add(seen, (char *)file->path))
            listing->outside->pdata[kept++] = file;
    g_ptr_array_set_size(listing->outside, kept);
}

struct listing list_project(struct arena *arena, const struct settings *settings)
{
    struct listing listing = {arena_list(arena), arena_list(arena), arena_list(arena),
                              arena_list(arena), arena_list(arena), arena_list(arena)};
    struct lister lister = {arena, settings, &listing, OUTSIDE_NOT, 0};
    if (settings->git_files)
        add_git_files(&lister, settings->git_files, settings->root, NULL);
    else if (settings->reads_whole_root)
        walk_folder(&lister, settings->root, NULL, true);
    FOR_EACH (const char *, path, settings->paths)
        list_given(&lister, path);
    sort_uniquely(listing.files);
    sort_uniquely(listing.journals);
    sort_uniquely(listing.unreadable);
    sort_uniquely(listing.links);
    sort_outside(&listing);
    return listing;
}

static void list_around(struct lister *lister)
{
    const struct settings *settings = lister->settings;
    lister->cause = OUTSIDE_AROUND;
    add_git_files(lister, settings->git_files, settings->repository, settings->root);
    for (const char *inner = settings->repository, *outer; (outer = git_superproject(lister->arena, inner));
         inner = outer)
        add_git_files(lister, git_list(lister->arena, outer, &(const char *){NULL}), outer, inner);
}

void list_surroundings(struct arena *arena, const struct settings *settings, struct listing *listing)
{
    struct lister lister = {arena, settings, listing, OUTSIDE_LINKED, 0};
    FOR_EACH (const char *, folder, listing->links) {
        if (path_is_within(folder, settings->root) || has_listed(listing, folder))
            continue;
        unsigned known = listing->outside->len;
        lister.entries = 0;
        list_folder(&lister, folder, NULL, true);
        if (lister.entries > MOST_LINKED_ENTRIES) {
            g_ptr_array_set_size(listing->outside, (int)known);
            add_outside(&lister, folder, OUTSIDE_LINKED);
        }
    }
    lister.entries = 0;
    if (settings->git_files)
        list_around(&lister);
    sort_outside(listing);
}
