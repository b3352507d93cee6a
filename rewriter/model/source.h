/* Source bytes, places in them, and the overlay file system that an analysis reads. */
#ifndef MODEL_SOURCE_H
#define MODEL_SOURCE_H

#include "model/arena.h"

/* There is one per real path and overlay, so sources compare by pointer. An overlay shares those of its base. */
struct source {
    const char *path;  /* absolute and interned, with links resolved; kernel text is named as if beside its carrier */
    const char *name;  /* as messages show it */
    const char *bytes; /* followed by a NUL */
    uint32_t size;
    bool is_new;                 /* not on the disk yet */
    struct embedding *embedding; /* kernel text that was decoded from a host file; see edit/embedding.h */
    struct arena *arena;
    GArray *tokens, *line_starts;  /* filled on demand */
    struct directives *directives; /* the same; see model/directive.h */
};

/* Bytes [begin, end). No source means no place. */
struct span {
    struct source *source;
    uint32_t begin, end;
};

struct position {
    unsigned line, column; /* from 1; columns count bytes after any byte order mark */
};

struct source *source_new(struct arena *arena, const char *path, const char *name, const char *bytes, size_t size);
uint32_t source_start(const struct source *source);                       /* past any byte order mark */
const char *source_newline(const struct source *source, uint32_t offset); /* the line end in use around there */

struct position span_position(struct span span);
struct span span_line(struct span span);                    /* the line where it begins, without the line end */
struct span span_start(struct span span);                   /* empty, for inserting before */
struct span span_finish(struct span span);                  /* empty, for inserting after */
struct span span_join(struct span first, struct span last); /* no place unless they share a source */
bool span_equal(struct span a, struct span b);
bool span_contains(struct span outer, struct span inner);
bool span_is(struct span span, const char *text);
int span_compare(struct span a, struct span b); /* by path, then offset */
const char *span_text(struct span span);        /* a copy; "" for no place */

/* A table keyed by `struct span *`. Keys must outlive it. */
GHashTable *span_table(struct arena *arena);

/* The files as an analysis sees them: those put here, else the disk's, each read once. */
struct overlay;

struct overlay *overlay_new(struct arena *arena);
struct overlay *overlay_over(struct arena *arena, struct overlay *base); /* reads through to the base, not the disk */
struct source *overlay_read(struct overlay *overlay, const char *path);  /* NULL if missing or unreadable */
struct source *overlay_put(struct overlay *overlay, const char *path, const char *bytes, size_t size);
struct source *overlay_absent(struct overlay *overlay, const char *path); /* empty, to edit into a new file */
const GPtrArray *overlay_changes(const struct overlay *overlay);          /* the sources that were put */
GPtrArray *overlay_asked(struct overlay *overlay); /* each path (char *) that it or one over it has looked for */

#endif
