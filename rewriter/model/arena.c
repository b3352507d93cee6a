#include "model/arena.h"

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum { BLOCK_SIZE = 64 * 1024 };

struct adoption {
    void *object;
    GDestroyNotify release;
};

struct arena {
    GArray *adopted;
    char *free;
    size_t left;
};

struct arena *arena_new(void)
{
    struct arena *arena = g_new0(struct arena, 1);
    arena->adopted = g_array_new(FALSE, FALSE, sizeof(struct adoption));
    return arena;
}

static void free_inner(void *arena)
{
    arena_free(arena);
}

struct arena *arena_within(struct arena *outer)
{
    return arena_adopt(outer, arena_new(), free_inner);
}

void arena_clear(struct arena *arena)
{
    for (unsigned i = arena->adopted->len; i-- > 0;) {
        struct adoption adoption = g_array_index(arena->adopted, struct adoption, i);
        adoption.release(adoption.object);
    }
    g_array_set_size(arena->adopted, 0);
    arena->left = 0;
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    arena_clear(arena);
    g_array_unref(arena->adopted);
    g_free(arena);
}

void *arena_adopt(struct arena *arena, void *object, GDestroyNotify release)
{
    struct adoption adoption = {object, release};
    if (object)
        g_array_append_val(arena->adopted, adoption);
    return object;
}

void *arena_allocate(struct arena *arena, size_t size)
{
    size = (MAX(size, 1) + alignof(int64_t) - 1) & ~(alignof(int64_t) - 1);
    if (size > BLOCK_SIZE / 8)
        return arena_adopt(arena, g_malloc0(size), g_free);
    if (size > arena->left) {
        arena->free = arena_adopt(arena, g_malloc0(BLOCK_SIZE), g_free);
        arena->left = BLOCK_SIZE;
    }
    void *memory = arena->free;
    arena->free += size;
    arena->left -= size;
    return memory;
}

char *arena_copy(struct arena *arena, const char *bytes, size_t size)
{
    char *copy = arena_allocate(arena, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_copy(arena, text, strlen(text));
}

GPtrArray *arena_list(struct arena *arena)
{
    return arena_adopt(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_table(struct arena *arena)
{
    return arena_adopt(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

GHashTable *arena_text_table(struct arena *arena)
{
    return arena_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
}

bool list_has(const GPtrArray *list, const void *item)
{
    for (unsigned i = 0; list && i < list->len; i++)
        if (list->pdata[i] == item)
            return true;
    return false;
}

bool list_add_once(GPtrArray *list, const void *item)
{
    if (list_has(list, item))
        return false;
    g_ptr_array_add(list, (void *)item);
    return true;
}

void list_merge(GPtrArray *list, const GPtrArray *more)
{
    enum { FEW = 32 };
    g_autoptr(GHashTable) held = more && more->len > FEW ? g_hash_table_new(NULL, NULL) : NULL;
    FOR_EACH (void *, item, held ? list : NULL)
        g_hash_table_add(held, item);
    FOR_EACH (void *, item, more)
        if (held ? g_hash_table_add(held, item) : !list_has(list, item))
            g_ptr_array_add(list, item);
}

bool lists_meet(const GPtrArray *a, const GPtrArray *b)
{
    FOR_EACH (void *, item, a)
        if (list_has(b, item))
            return true;
    return false;
}

GPtrArray *table_list(struct arena *arena, GHashTable *table, const void *key)
{
    GPtrArray *list = g_hash_table_lookup(table, key);
    if (!list)
        g_hash_table_insert(table, (void *)key, list = arena_list(arena));
    return list;
}

#ifdef __SANITIZE_ADDRESS__
/* GLib drops its old table of interned strings on purpose as the table grows, which would be reported as a leak. */
const char *g_intern_string(const char *string)
{
    __lsan_disable();
    const char *interned = g_quark_to_string(g_quark_from_string(string));
    __lsan_enable();
    return interned;
}
#endif
