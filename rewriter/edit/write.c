/* A journal lies beside the first file that changes. Each of its lines is the checksums that a file had and
 * gets, joined by `>`, and the file's path from the journal's folder, so the tree may be moved before it is recovered.
 * Its name tells its state. */
#include "edit/write.h"

#include "edit/edit.h"
#include "model/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <xxhash.h>

#define ABSENT "absent"

struct journal_entry {
    const char *path;
    const char *checksum;     /* of the text that is replaced */
    const char *new_checksum; /* NULL in a journal that does not give it */
    const char *staged;       /* where the new text waits */
};

/* While one is held, no other run writes to the project, and the signals that can wait do. */
struct exclusion {
    int folder;
    sigset_t signals;
};

static struct exclusion exclusion_begin(const struct settings *settings)
{
    struct exclusion exclusion = {.folder = open(settings->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (exclusion.folder >= 0)
        flock(exclusion.folder, LOCK_EX);
    sigset_t held;
    sigemptyset(&held);
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaddset(&held, signals[i]);
    sigprocmask(SIG_BLOCK, &held, &exclusion.signals);
    return exclusion;
}

static void exclusion_end(struct exclusion *exclusion)
{
    if (exclusion->folder >= 0)
        close(exclusion->folder);
    sigprocmask(SIG_SETMASK, &exclusion->signals, NULL);
}

static const char *checksum(struct arena *arena, const char *bytes, size_t size)
{
    return arena_printf(arena, "%016llx", (unsigned long long)XXH3_64bits(bytes, size));
}

static bool is_present(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool has_checksum(struct arena *arena, const char *path, const char *expected)
{
    g_autofree char *bytes = NULL;
    size_t size;
    if (!is_present(path))
        return strcmp(expected, ABSENT) == 0;
    return g_file_get_contents(path, &bytes, &size, NULL) && strcmp(checksum(arena, bytes, size), expected) == 0;
}

static struct journal_entry *entry_new(struct arena *arena, const char *path, const char *old_checksum)
{
    const char *name = path_base_name(path);
    struct journal_entry *entry = ARENA_NEW(arena, struct journal_entry);
    entry->path = path;
    entry->checksum = old_checksum;
    entry->staged =
        arena_printf(arena, "%s/.clmigrate-%s", path_folder(arena, path), checksum(arena, name, strlen(name)));
    return entry;
}

static const char *failure(struct arena *arena, const char *path, const char *cause)
{
    return arena_printf(arena, "cannot write %s: %s", path_shown(arena, path), cause);
}

static bool write_all(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t count = write(descriptor, bytes, size);
        if (count < 0)
            return false;
        bytes += count;
        size -= count;
    }
    return fsync(descriptor) == 0;
}

/* Access lists are among them. Those of the `security` space are the system's to give. */
static bool copy_attributes(int descriptor, const char *model)
{
    enum { LARGEST = 1 << 16 };
    char names[LARGEST], value[LARGEST];
    ssize_t total = listxattr(model, names, LARGEST);
    fremovexattr(descriptor, "system.posix_acl_access"); /* one that the folder has handed down */
    for (const char *name = names; name < names + total; name += strlen(name) + 1) {
        ssize_t size = getxattr(model, name, value, LARGEST);
        if (size >= 0 && fsetxattr(descriptor, name, value, size, 0) != 0 && !g_str_has_prefix(name, "security."))
            return false;
    }
    return true;
}

/* Only a privileged user can give a file away, so failing to is no fault. */
static bool copy_permissions(int descriptor, const char *model)
{
    struct stat status;
    if (!model || stat(model, &status) != 0)
        return true;
    if (fchown(descriptor, status.st_uid, status.st_gid) != 0 && fchown(descriptor, -1, status.st_gid) != 0)
        status.st_mode &= ~(mode_t)(S_ISUID | S_ISGID);
    return copy_attributes(descriptor, model) && fchmod(descriptor, status.st_mode & ALLPERMS) == 0;
}

/* Returns 0 or an errno, and leaves nothing behind on failure. O_EXCL follows no link that lies in wait. */
static int create_file(const char *path, const char *model, const char *bytes, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return errno;
    int fault = copy_permissions(descriptor, model) && write_all(descriptor, bytes, size) ? 0 : errno;
    if (close(descriptor) != 0 && !fault)
        fault = errno;
    if (fault)
        unlink(path);
    return fault;
}

static void flush_folder(struct arena *arena, const char *path)
{
    int folder = open(path_folder(arena, path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static const char *create_journal(struct arena *arena, const char *journal, const GPtrArray *entries)
{
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH (const struct journal_entry *, entry, entries) {
        g_autofree char *relative = path_relative(path_folder(arena, journal), entry->path);
        g_autofree char *escaped = g_strescape(relative, NULL);
        g_string_append_printf(text, "%s>%s %s\n", entry->checksum, entry->new_checksum, escaped);
    }
    int fault = create_file(journal, NULL, text->str, text->len);
    return fault ? failure(arena, ((const struct journal_entry *)entries->pdata[0])->path, strerror(fault)) : NULL;
}

static GPtrArray *read_journal(struct arena *arena, const char *journal)
{
    GPtrArray *entries = arena_list(arena);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(journal, &text, NULL, NULL))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *space = strchr(*line, ' ');
        if (!space)
            continue;
        g_autofree char *name = g_strcompress(space + 1);
        const char *path = path_resolve(arena, path_folder(arena, journal), name);
        const char *arrow = *line + strcspn(*line, "> ");
        struct journal_entry *entry = entry_new(arena, path, arena_copy(arena, *line, arrow - *line));
        entry->new_checksum = arrow < space ? arena_copy(arena, arrow + 1, space - arrow - 1) : NULL;
        g_ptr_array_add(entries, entry);
    }
    return entries;
}

/* What would fail at the rename, when other files are already replaced, or would go wrong without failing. */
static const char *why_irreplaceable(struct arena *arena, const char *path)
{
    struct statx file, folder;
    if (statx(AT_FDCWD, path_folder(arena, path), 0, STATX_BASIC_STATS, &folder) != 0)
        return NULL;
    if (folder.stx_attributes & STATX_ATTR_APPEND)
        return "files can only be added to its folder";
    if (statx(AT_FDCWD, path, 0, STATX_BASIC_STATS, &file) != 0)
        return NULL;
    if (file.stx_attributes & (STATX_ATTR_APPEND | STATX_ATTR_MOUNT_ROOT))
        return "it is append-only, or mounted by itself";
    if (file.stx_nlink > 1)
        return "it has other hard links, which would keep the old text; make it a copy or a symbolic link";
    uid_t user = geteuid();
    bool is_protected = folder.stx_mode & S_ISVTX && user != 0 && user != file.stx_uid && user != folder.stx_uid;
    return is_protected ? "it is another user's, in a folder with the sticky bit" : NULL;
}

/* A rename would replace a read-only file without complaint, so the file's own permission is asked for. */
static const char *check_writable(struct arena *arena, const struct settings *settings, const char *path)
{
    struct stat status;
    if (!settings_may_write(settings, path_resolve(arena, NULL, path)))
        return failure(arena, path, "it lies outside the paths given");
    if (stat(path, &status) == 0 && (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0))
        return failure(arena, path, "it is read-only");
    if (g_mkdir_with_parents(path_folder(arena, path), 0777) != 0)
        return failure(arena, path, strerror(errno));
    const char *cause = why_irreplaceable(arena, path);
    return cause ? failure(arena, path, cause) : NULL;
}

static const char *stage(struct arena *arena, const GPtrArray *entries, const GPtrArray *changes)
{
    for (unsigned i = 0; i < entries->len; i++) {
        const struct journal_entry *entry = entries->pdata[i];
        const struct source *after = ((const struct file_change *)changes->pdata[i])->after;
        unlink(entry->staged);
        int fault = create_file(entry->staged, entry->path, after->bytes, after->size);
        if (fault)
            return failure(arena, entry->path, strerror(fault));
        flush_folder(arena, entry->staged);
    }
    FOR_EACH (const struct journal_entry *, entry, entries)
        if (!has_checksum(arena, entry->path, entry->checksum))
            return failure(arena, entry->path, "it was changed while clmigrate ran");
    return NULL;
}

static void discard(const struct settings *settings, const char *journal, const GPtrArray *entries)
{
    FOR_EACH (const struct journal_entry *, entry, entries)
        if (settings_may_write(settings, entry->path))
            unlink(entry->staged);
    unlink(journal);
}

static const char *move_into_place(struct arena *arena, const char *journal, const GPtrArray *entries)
{
    FOR_EACH (const struct journal_entry *, entry, entries)
        if (is_present(entry->staged) && rename(entry->staged, entry->path) != 0)
            return arena_printf(arena, "%s; the migration is half written, and the next run finishes it",
                                failure(arena, entry->path, strerror(errno)));
    FOR_EACH (const struct journal_entry *, entry, entries)
        flush_folder(arena, entry->path);
    unlink(journal);
    return NULL;
}

static const char *commit(struct arena *arena, const struct settings *settings, const GPtrArray *entries,
                          const GPtrArray *changes, const char *journal)
{
    const char *preparing = arena_printf(arena, "%s/" PREPARING_NAME, path_folder(arena, journal));
    const char *fault = NULL;
    FOR_EACH (const struct journal_entry *, entry, entries)
        fault = fault ? fault : check_writable(arena, settings, entry->path);
    if (!fault && is_present(journal))
        fault = "another run was interrupted meanwhile";
    if (fault)
        return fault;
    unlink(preparing);
    fault = create_journal(arena, preparing, entries);
    fault = fault ? fault : stage(arena, entries, changes);
    if (!fault && rename(preparing, journal) != 0)
        fault = failure(arena, journal, strerror(errno));
    if (fault)
        discard(settings, preparing, entries);
    flush_folder(arena, journal);
    return fault;
}

const char *write_changes(struct arena *arena, const struct settings *settings, const GPtrArray *changes)
{
    if (!changes->len)
        return NULL;
    GPtrArray *entries = arena_list(arena);
    FOR_EACH (const struct file_change *, change, changes) {
        const struct source *before = change->before;
        const char *old_checksum = before->is_new ? ABSENT : checksum(arena, before->bytes, before->size);
        struct journal_entry *entry = entry_new(arena, before->path, old_checksum);
        entry->new_checksum = checksum(arena, change->after->bytes, change->after->size);
        g_ptr_array_add(entries, entry);
    }
    const char *folder = path_folder(arena, ((const struct journal_entry *)entries->pdata[0])->path);
    const char *journal = arena_printf(arena, "%s/" JOURNAL_NAME, folder);
    struct exclusion exclusion = exclusion_begin(settings);
    const char *fault = commit(arena, settings, entries, changes, journal);
    fault = fault ? arena_printf(arena, "%s; no file was changed", fault) : move_into_place(arena, journal, entries);
    exclusion_end(&exclusion);
    return fault;
}

static bool is_migrated(struct arena *arena, const struct journal_entry *entry)
{
    return entry->new_checksum ? has_checksum(arena, entry->path, entry->new_checksum)
                               : !has_checksum(arena, entry->path, entry->checksum);
}

/* A file that was moved into place and is no longer as it was written, or NULL. */
static const struct journal_entry *first_taken_back(struct arena *arena, const GPtrArray *entries)
{
    FOR_EACH (const struct journal_entry *, entry, entries)
        if (!is_present(entry->staged) && !is_migrated(arena, entry))
            return entry;
    return NULL;
}

/* Version control restores the files that were there before, and knows nothing of new ones. */
static bool is_restored(struct arena *arena, const GPtrArray *entries)
{
    FOR_EACH (const struct journal_entry *, entry, entries)
        if (strcmp(entry->checksum, ABSENT) != 0 && !is_present(entry->staged) &&
            !has_checksum(arena, entry->path, entry->checksum))
            return false;
    return first_taken_back(arena, entries) != NULL;
}

bool write_is_half_done(struct arena *arena, const char *journal)
{
    return strcmp(path_base_name(journal), JOURNAL_NAME) == 0 && !is_restored(arena, read_journal(arena, journal));
}

static bool is_waiting(const GPtrArray *entries)
{
    FOR_EACH (const struct journal_entry *, entry, entries)
        if (is_present(entry->staged))
            return true;
    return false;
}

static const char *finish(struct arena *arena, const struct settings *settings, const char *journal,
                          const GPtrArray *entries)
{
    const struct journal_entry *changed = is_waiting(entries) ? first_taken_back(arena, entries) : NULL;
    if (changed)
        return arena_printf(arena,
                            "an interrupted run left the migration half written, and %s has changed since; restore the "
                            "files that %s lists, or delete it if they are as you want them",
                            path_shown(arena, changed->path), path_shown(arena, journal));
    FOR_EACH (const struct journal_entry *, entry, entries) {
        const char *name = path_shown(arena, entry->path);
        if (!is_present(entry->staged))
            continue;
        if (!settings_may_write(settings, entry->path))
            return arena_printf(
                arena, "an interrupted run left the migration half written; add %s to the paths to finish it", name);
        if (!has_checksum(arena, entry->path, entry->checksum))
            return arena_printf(arena,
                                "an interrupted run left the migration half written, and %s has been edited since; "
                                "merge its migrated text, %s, into it, delete that file and run again",
                                name, path_shown(arena, entry->staged));
    }
    return move_into_place(arena, journal, entries);
}

const char *write_recover(struct arena *arena, const struct settings *settings, const char *journal)
{
    /* A run that is still at work holds the lock, and its journal is gone once that is free. */
    struct exclusion exclusion = exclusion_begin(settings);
    const GPtrArray *entries = read_journal(arena, journal);
    const char *fault = NULL;
    if (entries && write_is_half_done(arena, journal))
        fault = finish(arena, settings, journal, entries);
    else if (entries)
        discard(settings, journal, entries);
    exclusion_end(&exclusion);
    return fault;
}
