#include "model/path.h"
#include "model/source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct overlay {
    struct arena *arena;
    struct overlay *base;
    GHashTable *sources; /* by each path that was asked for, and by real path; NULL for a missing file */
    GHashTable *absent;
    GHashTable *asked; /* shared with the overlays over it */
    GPtrArray *changes;
    const char *folder; /* the working folder, which names are relative to */
};

struct overlay *overlay_over(struct arena *arena, struct overlay *base)
{
    struct overlay *overlay = ARENA_NEW(arena, struct overlay);
    overlay->arena = arena;
    overlay->base = base;
    overlay->sources = arena_table(arena);
    overlay->absent = arena_table(arena);
    overlay->asked = base ? base->asked : arena_table(arena);
    overlay->changes = arena_list(arena);
    overlay->folder = base ? base->folder : arena_adopt(arena, realpath(".", NULL), free);
    FOR_EACH (struct source *, changed, base ? base->changes : NULL)
        overlay_put(overlay, changed->path, changed->bytes, changed->size);
    return overlay;
}

struct overlay *overlay_new(struct arena *arena)
{
    return overlay_over(arena, NULL);
}

/* A file that is yet to be made still has a real folder. */
static const char *resolve(struct overlay *overlay, const char *path)
{
    g_hash_table_add(overlay->asked, (char *)g_intern_string(path));
    g_autofree char *real = realpath(path, NULL);
    if (real)
        return g_intern_string(real);
    g_autofree char *folder = g_path_get_dirname(path), *base = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *joined = g_build_filename(real_folder ? real_folder : folder, base, NULL);
    g_autofree char *absolute = g_canonicalize_filename(joined, NULL);
    return g_intern_string(absolute);
}

static struct source *add_source(struct overlay *overlay, const char *path, const char *bytes, size_t size)
{
    g_autofree char *name = path_relative(overlay->folder ? overlay->folder : "/", path);
    struct source *source = source_new(overlay->arena, path, name, bytes, size);
    g_hash_table_insert(overlay->sources, (void *)path, source);
    return source;
}

static struct source *load(struct overlay *overlay, const char *path)
{
    if (overlay->base)
        return overlay_read(overlay->base, path);
    /* Reading a pipe or a device might never end. */
    struct stat status;
    g_autofree char *bytes = NULL;
    size_t size;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size >= INT32_MAX ||
        !g_file_get_contents(path, &bytes, &size, NULL))
        return NULL;
    return add_source(overlay, path, bytes, size);
}

struct source *overlay_read(struct overlay *overlay, const char *path)
{
    void *source;
    path = g_intern_string(path);
    if (g_hash_table_lookup_extended(overlay->sources, path, NULL, &source) && source)
        return source;
    const char *real = resolve(overlay, path);
    if (!g_hash_table_lookup_extended(overlay->sources, real, NULL, &source))
        g_hash_table_insert(overlay->sources, (void *)real, source = load(overlay, real));
    g_hash_table_insert(overlay->sources, (void *)path, source);
    return source;
}

struct source *overlay_put(struct overlay *overlay, const char *path, const char *bytes, size_t size)
{
    const char *real = resolve(overlay, path);
    struct source *old = g_hash_table_lookup(overlay->sources, real);
    struct source *source = add_source(overlay, real, bytes, size);
    source->is_new = !g_file_test(real, G_FILE_TEST_EXISTS);

    GHashTableIter aliases;
    void *known;
    g_hash_table_iter_init(&aliases, overlay->sources);
    while (old && g_hash_table_iter_next(&aliases, NULL, &known))
        if (known == old)
            g_hash_table_iter_replace(&aliases, source);
    g_ptr_array_remove(overlay->changes, old);
    g_ptr_array_add(overlay->changes, source);
    return source;
}

const GPtrArray *overlay_changes(const struct overlay *overlay)
{
    return overlay->changes;
}

struct source *overlay_absent(struct overlay *overlay, const char *path)
{
    const char *real = resolve(overlay, path);
    struct source *source = g_hash_table_lookup(overlay->absent, real);
    if (!source) {
        source = add_source(overlay, real, "", 0);
        source->is_new = true;
        g_hash_table_steal(overlay->sources, real);
        g_hash_table_insert(overlay->absent, (void *)real, source);
    }
    return source;
}

GPtrArray *overlay_asked(struct overlay *overlay)
{
    GPtrArray *paths = arena_list(overlay->arena);
    GHashTableIter asked;
    g_hash_table_iter_init(&asked, overlay->asked);
    for (void *path; g_hash_table_iter_next(&asked, &path, NULL);)
        g_ptr_array_add(paths, path);
    return paths;
}
