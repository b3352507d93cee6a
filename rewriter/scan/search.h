/* Searches whole files quickly, without keeping them. */
#ifndef SCAN_SEARCH_H
#define SCAN_SEARCH_H

#include "model/arena.h"

enum { LARGEST_FILE_MIB = 32 };

enum reading {
    READ_TEXT,
    READ_WIDE,      /* UTF-16 or UTF-32; the buffer holds it without its zero bytes, which is enough to search it */
    READ_BARE_CR,   /* its lines end in CR alone; the buffer holds it */
    READ_BINARY,    /* the buffer holds it */
    READ_TOO_LARGE, /* the buffer holds its beginning */
    READ_FAILED,    /* errno says why */
};

/* Replaces the buffer's contents with the file's. Only for scan/: others use scan_sift or the overlay, which note what
 * the result depends on. */
enum reading search_read(GString *buffer, const char *path);
enum reading search_judge(GString *buffer); /* what search_read says of a file with these bytes */

/* One of the tool's own PCRE2 patterns, in which ^ matches at each line. */
struct search;
struct search *search_new(struct arena *arena, const char *pattern);
const char *search_pattern(const struct search *search);

/* For any of these names (char *) as a whole word. The last two arguments are patterns for what surrounds it.
 * Group 1 is the name. Several searches (struct search) come back, as a pattern's size is limited. */
GPtrArray *search_for_names(struct arena *arena, const GPtrArray *names, const char *before, const char *after);

/* A search that gives up counts as a match. */
bool search_finds(struct search *search, const GString *text);

/* Finds the next match from `*offset` on, and moves that past it. */
bool search_next(struct search *search, const GString *text, size_t *offset);

/* Where a group of the last match begins and ends. */
size_t search_begin(const struct search *search, unsigned group);
size_t search_end(const struct search *search, unsigned group);

#endif
