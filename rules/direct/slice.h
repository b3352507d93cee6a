/* The direct form's view of a sub-buffer: one local variable, where it is created, and what is done with it.
 *
 * direct_form.c runs the steps in the order in which they stand here. A step that finds an obstacle refuses the
 * slice's group and returns false. The rules then run again, so the edits made until then do not matter. */
#ifndef DIRECT_SLICE_H
#define DIRECT_SLICE_H

#include "analysis/control/control.h"
#include "direct/removal.h"
#include "direct/setter.h"

/* The handle as an argument of a setter or a command. */
struct operand {
    struct node *reference;
    struct setter setter;  /* has a binding if it is a kernel argument */
    const struct use *use; /* otherwise */
    struct node *call;     /* in the slice's function: the OpenCL call, or a wrapper's */
    struct node *offset;   /* the argument of `call` that holds the offset into the handle, if any */
    uint32_t unit;         /* bytes per step of that */
};

struct slice {
    struct pass *pass;
    struct group *group;
    struct finding *finding;
    struct symbol *handle;
    struct node *function;
    const struct control *control;
    GPtrArray *creations; /* NODE_CALL */
    GPtrArray *resets;    /* its NODE_VARIABLE and assignments, where they give it no slice */
    GPtrArray *operands;
    uint32_t alignment; /* of every origin */
    const char *offset; /* the name of the variable that stands in for it */
};

bool slice_refuse(const struct slice *slice, struct span at, const char *format, ...) G_GNUC_PRINTF(3, 4);
const GPtrArray *slice_references(const struct slice *slice);
bool slice_exists_at(const struct slice *slice, const struct node *node); /* a creation is on every path there */
struct slice *slice_named(const GPtrArray *slices, const struct node *node);

/* slice.c: adds a group's slices to the list, if its handles are all local and used only as operands. */
bool slices_find(struct pass *pass, struct group *group, GPtrArray *slices);

/* parent.c: whether the parent outlives the slice, and the text that names it at a node; NULL, after refusing, if the
 * expression that named it at the creation may mean something else there. */
bool parent_outlives(const struct slice *slice);
const char *parent_at(const struct slice *slice, const struct node *node);

/* The next steps take all the slices of one function, which may share regions and checks. */
void checks_remove(struct removal *removal, const GPtrArray *slices);   /* checks.c: creations, releases, checks */
void regions_convert(struct removal *removal, const GPtrArray *slices); /* region.c: declares and names the offsets */

/* operand.c: gives the parent and the offset to every call that had the handle. */
bool operands_rewrite(struct removal *removal, const struct slice *slice);

#endif
