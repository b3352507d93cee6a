/* Maps kernel text back to the string literals, macro argument or byte array that it was decoded from. */
#ifndef EDIT_EMBEDDING_H
#define EDIT_EMBEDDING_H

#include "edit/edit.h"

/* The place in a real file that a span stands for. A span of a real file is given back as it is. */
struct span embedding_locate(struct span span);

/* A span's text, for use in an edit of the same source. Where the host supplies a part, as in "__global " TYPE " *",
 * the copy is spelled in the same way. NULL if such a part cannot be repeated. */
const char *embedding_copy(struct span span);

/* Whether the host supplies any part of the span, which then cannot be edited. */
bool embedding_is_fixed(struct span span);

/* False if the text is the argument of a stringify macro, or the host may join its lines. */
bool embedding_allows_directives(const struct source *text);

/* By how many bytes a text may grow and still fit where the host puts it. */
int64_t embedding_room(const struct source *text);

/* Turns all the settled edits of one embedded text into edits of real files, each with the finding of an edit that
 * caused it. Returns NULL, or why `*failed` cannot be made there, and then what would help. */
const char *embedding_translate(struct arena *arena, struct source *text, const GPtrArray *edits, GPtrArray *result,
                                struct edit **failed, const char **advice);

#endif
