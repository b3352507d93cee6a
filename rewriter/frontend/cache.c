/* Each entry is a file named by its key and a slot. Using one renews its time, which is what trimming goes by. */
#include "frontend/cache.h"

#include "frontend/entry.h"
#include "frontend/limits.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>
#include <xxhash.h>

enum { SLOTS = 4, PRELUDE_ROOM = 128 << 20 };

struct cache {
    struct arena *arena;
    GHashTable *entries;  /* key -> list of GBytes: those that are not on the disk */
    GHashTable *failures; /* key -> why */
    GHashTable *stamps;   /* path -> its status_stamp in this run */
    const char *folder;   /* NULL unless it is lasting */
    const char *prelude_folder, *temporary_folder, *context;
    bool has_grown;
};

struct cache *cache_open(struct arena *arena, bool is_lasting, const char *parser)
{
    struct cache *cache = ARENA_NEW(arena, struct cache);
    *cache = (struct cache){.arena = arena_new(),
                            .entries = arena_table(arena),
                            .failures = arena_table(arena),
                            .stamps = arena_text_table(arena)};
    cache->context =
        arena_printf(arena, CLMIGRATE_VERSION " %" PRIx64 " %s", status_stamp(parser), search_conditions(arena));
    const char *folder = arena_printf(arena, "%s/clmigrate", g_get_user_cache_dir());
    if (is_lasting && g_mkdir_with_parents(folder, 0700) == 0 && access(folder, W_OK) == 0)
        cache->folder = folder;
    return cache;
}

static bool has_room(const char *folder)
{
    struct statvfs disk;
    return folder && statvfs(folder, &disk) == 0 && disk.f_bavail * disk.f_frsize >= PRELUDE_ROOM;
}

const char *cache_prelude_folder(struct cache *cache)
{
    if (!cache->prelude_folder && has_room(cache->folder))
        cache->prelude_folder = cache->folder;
    if (!cache->prelude_folder) {
        cache->temporary_folder = arena_adopt(cache->arena, g_dir_make_tmp("clmigrate-XXXXXX", NULL), g_free);
        cache->prelude_folder = cache->temporary_folder ? cache->temporary_folder : "";
    }
    return cache->prelude_folder;
}

static const char *key_from(const struct cache *cache, const GString *facts)
{
    uint64_t seed = content_stamp(cache->context, strlen(cache->context));
    XXH128_hash_t hash = XXH3_128bits_withSeed(facts->str, facts->len, seed);
    g_autofree char *key = g_strdup_printf("%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64, (uint64_t)hash.low64);
    return g_intern_string(key);
}

static const char *key_of(const struct cache *cache, const struct job *job)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    g_string_printf(facts, "%s\n%d", job->root, job->language);
    FOR_EACH (const char *, flag, job->flags)
        g_string_append_len(facts, flag, (gssize)strlen(flag) + 1);
    const struct source *source = job->source;
    g_string_append_printf(facts, "%s %" PRIx64, source->path, content_stamp(source->bytes, source->size));
    return key_from(cache, facts);
}

static uint64_t stamp_of(struct cache *cache, const char *path)
{
    uint64_t *stamp = g_hash_table_lookup(cache->stamps, path);
    if (!stamp) {
        stamp = ARENA_NEW(cache->arena, uint64_t);
        *stamp = status_stamp(path);
        g_hash_table_insert(cache->stamps, arena_copy(cache->arena, path, strlen(path)), stamp);
    }
    return *stamp;
}

static bool holds(struct cache *cache, struct dependency dependency, const struct job *job, struct overlay *overlay)
{
    if (dependency.kind == DEPENDS_ON_STATUS)
        return stamp_of(cache, dependency.path) == dependency.stamp;
    const struct source *source = job_text(job, dependency.path);
    if (dependency.kind == DEPENDS_ON_ABSENCE)
        return !source && !stamp_of(cache, dependency.path);
    if (!source)
        source = overlay_read(overlay, dependency.path);
    return source && content_stamp(source->bytes, source->size) == dependency.stamp;
}

static GBytes *current_image(struct cache *cache, GBytes *entry, const struct job *job, struct overlay *overlay)
{
    struct dependencies dependencies;
    g_autoptr(GBytes) image = entry_open(entry, &dependencies);
    for (struct dependency dependency; image && dependency_next(&dependencies, &dependency);)
        if (!holds(cache, dependency, job, overlay))
            return NULL;
    /* A copy lets the dependencies go, which are often the larger part. */
    return image ? g_bytes_new(g_bytes_get_data(image, NULL), g_bytes_get_size(image)) : NULL;
}

static char *slot_path(const struct cache *cache, const char *key, unsigned slot)
{
    return g_strdup_printf("%s/%s-%u.unit", cache->folder, key, slot);
}

GBytes *cache_find(struct cache *cache, const struct job *job, struct overlay *overlay)
{
    const char *key = key_of(cache, job);
    FOR_EACH (GBytes *, entry, g_hash_table_lookup(cache->entries, key)) {
        GBytes *image = current_image(cache, entry, job, overlay);
        if (image)
            return image;
    }
    for (unsigned slot = 0; slot < SLOTS && cache->folder; slot++) {
        g_autofree char *path = slot_path(cache, key, slot);
        g_autoptr(GBytes) entry = entry_load(path);
        GBytes *image = current_image(cache, entry, job, overlay);
        if (image) {
            g_utime(path, NULL);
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

static bool save(struct cache *cache, const char *path, GBytes *entry)
{
    cache->has_grown = true;
    g_unlink(path); /* GLib would sync a file that it replaces */
    return entry_save(path, entry);
}

static const char *oldest_slot(struct cache *cache, const char *key)
{
    struct stored oldest = {.time = INT64_MAX};
    for (unsigned slot = 0; slot < SLOTS && oldest.time; slot++) {
        struct stored stored = stored_at(arena_adopt(cache->arena, slot_path(cache, key, slot), g_free));
        if (!oldest.path || stored.time < oldest.time)
            oldest = stored;
    }
    return oldest.path;
}

GBytes *cache_keep(struct cache *cache, const struct job *job, struct overlay *overlay, GBytes *entry)
{
    const char *key = key_of(cache, job);
    GBytes *image = current_image(cache, entry, job, overlay);
    if (image && !(cache->folder && save(cache, oldest_slot(cache, key), entry)))
        g_ptr_array_add(table_list(cache->arena, cache->entries, key),
                        arena_adopt(cache->arena, g_bytes_ref(entry), (GDestroyNotify)g_bytes_unref));
    return image;
}

/* A kernel is parsed under several sets of flags, and each would run to the same limit. */
static const char *failure_key(const struct cache *cache, const struct job *job)
{
    struct job without_flags = *job;
    without_flags.flags = NULL;
    return key_of(cache, &without_flags);
}

const char *cache_failure(struct cache *cache, const struct job *job)
{
    return g_hash_table_size(cache->failures) ? g_hash_table_lookup(cache->failures, failure_key(cache, job)) : NULL;
}

void cache_keep_failure(struct cache *cache, const struct job *job, const char *failure)
{
    g_hash_table_insert(cache->failures, (char *)failure_key(cache, job), (char *)failure);
}

void cache_add_dependencies(const struct cache *cache, GByteArray *dependencies)
{
    GHashTableIter stamps;
    g_hash_table_iter_init(&stamps, cache->stamps);
    for (void *path, *stamp; g_hash_table_iter_next(&stamps, &path, &stamp);)
        dependency_append(dependencies, (struct dependency){DEPENDS_ON_STATUS, *(uint64_t *)stamp, path});
}

static const char *result_path(struct cache *cache, const GString *key)
{
    return arena_printf(cache->arena, "%s/%s.result", cache->folder, key_from(cache, key));
}

GBytes *cache_load(struct cache *cache, const GString *key)
{
    const char *path = cache->folder ? result_path(cache, key) : NULL;
    return path && g_utime(path, NULL) == 0 ? entry_load(path) : NULL;
}

void cache_store(struct cache *cache, const GString *key, GBytes *entry)
{
    if (cache->folder)
        save(cache, result_path(cache, key), entry);
}

/* Where there is more than `most`, deletes down to three quarters of it, so that the next runs need not. */
static void trim(struct arena *arena, const char *path, int64_t most)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct stored));
    int64_t total = 0;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        struct stored file = stored_at(arena_printf(arena, "%s/%s", path, name));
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

void cache_close(struct cache *cache)
{
    if (cache->has_grown)
        trim(cache->arena, cache->folder, (int64_t)CACHE_MIB_LIMIT << 20);
    if (cache->temporary_folder) {
        trim(cache->arena, cache->temporary_folder, 0);
        g_rmdir(cache->temporary_folder);
    }
    arena_free(cache->arena);
}
