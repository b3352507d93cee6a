/* How a file is laid out, so that new code looks like its neighbours. Texts live in the source's arena. */
#ifndef EDIT_LAYOUT_H
#define EDIT_LAYOUT_H

#include "edit/edit.h"

const char *layout_indentation(struct span span); /* of the line where it begins */
const char *layout_unit(struct source *source);   /* one level: a tab, or spaces */
bool layout_breaks_before_braces(struct source *source);
unsigned layout_limit(struct source *source); /* the width that its lines keep to, or that its host has room for */
unsigned layout_column(struct span span);     /* from 0, with tabs expanded */
bool layout_starts_line(struct span span);
bool layout_ends_line(struct span span); /* but for comments and a backslash */
bool layout_is_one_line(struct span span);
bool layout_in_directive(struct span span);

/* White space that reaches a column, and begins like the line of `model`. */
const char *layout_padding(struct span model, unsigned column);

/* Puts `indentation` after each "\n" of a text, and a backslash before it where `at` lies in a directive. */
const char *layout_lines(struct span at, const char *indentation, const char *text);

/* The text of a span for use elsewhere: no comments, bare "\n", and later lines without the first one's indentation. */
const char *layout_copy(struct span span);
const char *layout_copy_part(struct span span, struct span whole); /* indented as in a copy of the whole */

/* Finishes the settled edits of one real file, which stay settled. It realigns continuation lines whose bracket has
 * moved and the backslashes of changed lines, wraps lines that the edits made too long, and drops blank lines that a
 * deletion left doubled. Rules therefore write plain one-line text and do none of this. */
void layout_tidy(struct source *source, GPtrArray *edits);

/* Whether a directive may be broken for looks. A text with no backslash gets none: its build may not escape one. */
bool layout_continues_directives(const struct source *source);

#endif
