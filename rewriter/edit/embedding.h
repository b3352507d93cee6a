/* Maps kernel text back to the string literals, macro argument or byte array that it was decoded from. */
#ifndef EDIT_EMBEDDING_H
#define EDIT_EMBEDDING_H

#include "edit/edit.h"

/* The place in a real file that a span stands for. A span of a real file is given back as it is. */
struct span embedding_locate(struct span span);

/* Turns all the settled edits of one embedded text into edits of real files, each with the finding of an edit that
 * caused it. Returns NULL, or why `*failed` cannot be made there. */
const char *embedding_translate(struct arena *arena, struct source *text, const GPtrArray *edits, GPtrArray *result,
                                struct edit **failed);

#endif
