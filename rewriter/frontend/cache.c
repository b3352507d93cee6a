/* Each entry is a file named by its key and a slot. Using one renews its time, which is what trimming goes by. */
#include "frontend/cache.h"

#include "frontend/entry.h"
#include "frontend/limits.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>
#include <xxhash.h>

enum { SLOTS = 4 };

static struct {
    struct arena *arena;
    GHashTable *entries;  /* key -> list of GBytes */
    GHashTable *failures; /* key -> why */
    GHashTable *stamps;   /* path -> its status_stamp in this run */
    const char *folder, *context;
    bool is_lasting, has_grown;
} cache;

void cache_open(bool is_lasting, const char *parser)
{
    if (cache.arena)
        return;
    struct arena *arena = cache.arena = arena_new();
    cache.entries = arena_table(arena);
    cache.failures = arena_table(arena);
    cache.stamps = arena_text_table(arena);
    cache.context = arena_printf(arena, CLMIGRATE_VERSION " %" PRIx64, status_stamp(parser));
    for (const char *const *variable = search_variables; *variable; variable++)
        if (g_getenv(*variable))
            cache.context = arena_printf(arena, "%s %s=%s", cache.context, *variable, g_getenv(*variable));
    const char *folder = arena_printf(arena, "%s/clmigrate", g_get_user_cache_dir());
    cache.is_lasting = is_lasting && g_mkdir_with_parents(folder, 0700) == 0 && access(folder, W_OK) == 0;
    cache.folder = cache.is_lasting ? folder : NULL;
}

const char *cache_folder(void)
{
    if (!cache.folder)
        cache.folder = arena_adopt(cache.arena, g_dir_make_tmp("clmigrate-XXXXXX", NULL), g_free);
    return cache.folder ? cache.folder : "";
}

static const char *key_of(const struct job *job)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    g_string_printf(facts, "%s\n%s\n%d", cache.context, job->root, job->language);
    FOR_EACH (const char *, flag, job->flags)
        g_string_append_len(facts, flag, (gssize)strlen(flag) + 1);
    const struct source *source = job->source;
    g_string_append_printf(facts, "%s %" PRIx64, source->path, content_stamp(source->bytes, source->size));
    XXH128_hash_t hash = XXH3_128bits(facts->str, facts->len);
    g_string_printf(facts, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64, (uint64_t)hash.low64);
    return g_intern_string(facts->str);
}

static uint64_t stamp_of(const char *path)
{
    uint64_t *stamp = g_hash_table_lookup(cache.stamps, path);
    if (!stamp) {
        stamp = ARENA_NEW(cache.arena, uint64_t);
        *stamp = status_stamp(path);
        g_hash_table_insert(cache.stamps, arena_copy(cache.arena, path, strlen(path)), stamp);
    }
    return *stamp;
}

static bool holds(struct dependency dependency, const struct job *job, struct overlay *overlay)
{
    if (dependency.kind == DEPENDS_ON_STATUS)
        return stamp_of(dependency.path) == dependency.stamp;
    const struct source *source = job_text(job, dependency.path);
    if (dependency.kind == DEPENDS_ON_ABSENCE)
        return !source && !stamp_of(dependency.path);
    if (!source)
        source = overlay_read(overlay, dependency.path);
    return source && content_stamp(source->bytes, source->size) == dependency.stamp;
}

static GBytes *current_image(GBytes *entry, const struct job *job, struct overlay *overlay)
{
    struct dependencies dependencies;
    g_autoptr(GBytes) image = entry_open(entry, &dependencies);
    for (struct dependency dependency; image && dependency_next(&dependencies, &dependency);)
        if (!holds(dependency, job, overlay))
            return NULL;
    return g_steal_pointer(&image);
}

static void remember(const char *key, GBytes *entry)
{
    GPtrArray *entries = g_hash_table_lookup(cache.entries, key);
    if (!entries)
        g_hash_table_insert(cache.entries, (char *)key, entries = arena_list(cache.arena));
    g_ptr_array_add(entries, arena_adopt(cache.arena, g_bytes_ref(entry), (GDestroyNotify)g_bytes_unref));
}

static char *slot_path(const char *key, unsigned slot)
{
    return g_strdup_printf("%s/%s-%u.unit", cache.folder, key, slot);
}

GBytes *cache_find(const struct job *job, struct overlay *overlay)
{
    const char *key = key_of(job);
    FOR_EACH (GBytes *, entry, g_hash_table_lookup(cache.entries, key)) {
        GBytes *image = current_image(entry, job, overlay);
        if (image)
            return image;
    }
    for (unsigned slot = 0; slot < SLOTS && cache.is_lasting; slot++) {
        g_autofree char *path = slot_path(key, slot);
        g_autoptr(GBytes) entry = entry_load(path);
        GBytes *image = current_image(entry, job, overlay);
        if (image) {
            g_utime(path, NULL);
            remember(key, entry);
            return image;
        }
    }
    return NULL;
}

struct stored {
    char *path;
    int64_t time, size; /* 0 for a file that is not there */
};

static struct stored stored_at(char *path)
{
    GStatBuf status = {0};
    g_lstat(path, &status);
    return (struct stored){path, status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000,
                           status.st_size};
}

static int compare_times(const void *a, const void *b)
{
    int64_t first = ((const struct stored *)a)->time, second = ((const struct stored *)b)->time;
    return (first > second) - (first < second);
}

void cache_keep(const struct job *job, GBytes *entry)
{
    const char *key = key_of(job);
    remember(key, entry);
    if (!cache.is_lasting)
        return;
    struct stored oldest = {.time = INT64_MAX};
    for (unsigned slot = 0; slot < SLOTS && oldest.time; slot++) {
        struct stored stored = stored_at(arena_adopt(cache.arena, slot_path(key, slot), g_free));
        if (!oldest.path || stored.time < oldest.time)
            oldest = stored;
    }
    g_unlink(oldest.path); /* GLib would sync a file that it replaces */
    entry_save(oldest.path, entry);
    cache.has_grown = true;
}

/* A kernel is parsed under several sets of flags, and each would run to the same limit. */
static const char *failure_key(const struct job *job)
{
    struct job without_flags = *job;
    without_flags.flags = NULL;
    return key_of(&without_flags);
}

const char *cache_failure(const struct job *job)
{
    return g_hash_table_lookup(cache.failures, failure_key(job));
}

void cache_keep_failure(const struct job *job, const char *failure)
{
    g_hash_table_insert(cache.failures, (char *)failure_key(job), (char *)failure);
}

/* Where there is more than `most`, deletes down to three quarters of it, so that the next runs need not. */
static void trim(int64_t most)
{
    g_autoptr(GDir) folder = g_dir_open(cache.folder, 0, NULL);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct stored));
    int64_t total = 0;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        struct stored file = stored_at(arena_printf(cache.arena, "%s/%s", cache.folder, name));
        file.size = MAX(file.size, 4096);
        total += file.size;
        g_array_append_val(files, file);
    }
    if (total <= most)
        return;
    g_array_sort(files, compare_times);
    for (unsigned i = 0; i < files->len && total > most / 4 * 3; i++) {
        g_unlink(g_array_index(files, struct stored, i).path);
        total -= g_array_index(files, struct stored, i).size;
    }
}

void cache_close(void)
{
    if (!cache.arena)
        return;
    if (cache.has_grown) {
        trim((int64_t)CACHE_MIB_LIMIT << 20);
    } else if (cache.folder && !cache.is_lasting) {
        trim(0);
        g_rmdir(cache.folder);
    }
    arena_free(cache.arena);
    memset(&cache, 0, sizeof cache);
}
