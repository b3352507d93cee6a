/* Edits, and splicing them into bytes. */
#ifndef EDIT_EDIT_H
#define EDIT_EDIT_H

#include "model/finding.h"

/* Insertions at one offset come out as: closings, inner first; plain ones by rank, then as they were made;
 * openings, outer first; and last the replacement that begins there. */
enum edit_side { EDIT_CLOSING, EDIT_PLAIN, EDIT_OPENING };

struct edit {
    struct span span; /* replaced by the text; it may lie in kernel text */
    const char *text; /* a bare "\n" becomes the line end that is in use there */
    enum edit_side side;
    int rank;                /* of an opening or closing: the length of what it wraps */
    struct finding *finding; /* NULL if it only lays out */
    bool is_verbatim;        /* its line ends are as they should be */
};

struct file_change {
    struct source *before; /* is_new if the file is to be created */
    struct source *after;
    GPtrArray *edits;        /* settled, in `before` */
    const uint32_t *growths; /* ahead of each edit; filled on demand */
};

/* These add to a finding. Texts are not copied. */
struct edit *edit_replace(struct finding *finding, struct span span, const char *text);
struct edit *edit_before(struct finding *finding, struct span span, const char *text);
struct edit *edit_after(struct finding *finding, struct span span, const char *text);
void edit_wrap(struct finding *finding, struct span span, const char *opening, const char *closing);

/* Sorts the edits of one source and drops repeats: the same edit from another finding, as a header gets from each
 * includer. Edits that overlap are added to `conflicts`. */
void edits_settle(GPtrArray *edits, GPtrArray *conflicts);

/* The source with its settled edits made. */
GString *edits_splice(const struct source *source, const GPtrArray *edits);

uint32_t edit_size(const struct edit *edit); /* of its text, once spliced */

/* Where an offset of the source lies after the splice. */
uint32_t change_shift(const struct file_change *change, uint32_t offset);

#endif
