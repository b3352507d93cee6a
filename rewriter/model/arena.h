/* Memory that lives as long as one analysis, and the lists and tables that are freed with it. */
#ifndef MODEL_ARENA_H
#define MODEL_ARENA_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

/* One that is freed with another, for what may be given up earlier: arena_clear frees all that an arena holds. */
struct arena *arena_within(struct arena *outer);
void arena_clear(struct arena *arena);

/* Zeroed memory, aligned for pointers and 64-bit numbers. */
void *arena_allocate(struct arena *arena, size_t size);
#define ARENA_NEW(arena, type) ((type *)arena_allocate(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

/* Has `release(object)` called when the arena is freed, last adopted first. Returns the object. */
void *arena_adopt(struct arena *arena, void *object, GDestroyNotify release);

char *arena_copy(struct arena *arena, const char *bytes, size_t size); /* adds a NUL */
char *arena_printf(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
GPtrArray *arena_list(struct arena *arena);
GHashTable *arena_table(struct arena *arena);      /* keyed by pointer, which suits interned names */
GHashTable *arena_text_table(struct arena *arena); /* keyed by string */

/* A NULL list counts as empty. */
bool list_has(const GPtrArray *list, const void *item);
bool list_add_once(GPtrArray *list, const void *item);   /* whether it was new */
void list_merge(GPtrArray *list, const GPtrArray *more); /* adds each once */
bool lists_meet(const GPtrArray *a, const GPtrArray *b);

/* The list that a table holds for a key, made on first use. */
GPtrArray *table_list(struct arena *arena, GHashTable *table, const void *key);

/* FOR_EACH (struct unit *, unit, project->hosts) ...; items are never NULL, and ones added meanwhile are visited. */
#define FOR_EACH(type, item, list)                                                                                     \
    for (struct list_cursor item##_cursor = {list, 0}, *item##_live = &item##_cursor; item##_live; item##_live = NULL) \
        for (type item; ((item) = list_next(item##_live)) != NULL;)

struct list_cursor {
    const GPtrArray *list;
    unsigned next;
};

static inline void *list_next(struct list_cursor *cursor)
{
    return cursor->list && cursor->next < cursor->list->len ? cursor->list->pdata[cursor->next++] : NULL;
}

#endif
