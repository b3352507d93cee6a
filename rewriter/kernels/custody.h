/* What a host does with a kernel's text on its way to the driver.
 *
 * The search starts where a program is made, and follows the text back to its literals and reads, and forward to every
 * use of what holds it. The text arrives whole if all of those only copy, join, measure, print or free it. */
#ifndef KERNELS_CUSTODY_H
#define KERNELS_CUSTODY_H

#include "model/project.h"

/* What a constant has to do with the text. */
enum bearing {
    BEARING_NEEDLE,   /* a string or character that is looked for */
    BEARING_POSITION, /* a number of bytes into it */
    BEARING_ELEMENT,  /* an index into a list of its parts */
    BEARING_LENGTH,   /* compared with its size */
    BEARING_DIGEST,   /* compared with something that is worked out from its bytes */
    BEARING_COUNT,
};

struct custody {
    const struct node *break_in;         /* the first node that is not shown to pass the text on whole, or NULL */
    const struct node *search;           /* the first call that looks for something in a string, or NULL */
    bool picks_characters;               /* some break is in code that works on single characters */
    GPtrArray *constants[BEARING_COUNT]; /* struct node: a string, a list, or one with a value */
    const struct node *test;             /* the first search that only asks whether the text holds a word, or NULL */
    GPtrArray *line_ends;                /* struct node: each read of a line, search for a line's end, and popen */
};

/* Of the text that a call makes a program from. */
const struct custody *custody_before(struct project *project, const struct node *maker);

/* Of the text that a string or list holds; or, with `is_name`, that is read from the file which a string names. */
const struct custody *custody_after(struct project *project, const struct node *literal, bool is_name);

#endif
