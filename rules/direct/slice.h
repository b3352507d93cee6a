/* The direct form's view of a sub-buffer: one local variable, where it is created, and what is done with it.
 *
 * direct_form.c runs the steps in the order in which they stand here. A step that finds an obstacle refuses the
 * slice's group and returns false. The rules then run again, so the edits made until then do not matter. */
#ifndef DIRECT_SLICE_H
#define DIRECT_SLICE_H

#include "direct/removal.h"
#include "direct/setter.h"
#include "facts/control/control.h"

/* The handle as an argument of a setter or a command. */
struct operand {
    struct node *reference;
    struct setter setter;  /* has a binding if it is a kernel argument */
    const struct use *use; /* otherwise */
    struct node *call;     /* where the offset is written: the OpenCL call, or a wrapper's */
    GPtrArray *carriers;   /* struct symbol: the parameters that bring the handle to that call, innermost first */
    struct node *entry;    /* the call that is given the handle itself */
    struct node *offset;   /* the argument of `call` that holds the offset into the handle, if any */
    uint32_t unit;         /* bytes per step of that */
};

struct slice {
    struct pass *pass;
    GPtrArray *groups;   /* those that share its variable or its calls */
    struct group *group; /* their sites, uses and bindings together */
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

/* slice.c: the slices of all direct groups whose handles are local, and used only as operands. */
GPtrArray *slices_find(struct pass *pass);

/* operand_trace.c: fills the operands of a group's slices. Refusals go through `model`, which has no handle. */
bool operands_trace(const struct slice *model, const GPtrArray *slices);

/* parent.c: whether the parent outlives the slice, and the text that names it at a node; NULL, after refusing, if the
 * expression that named it at the creation may mean something else there. */
bool parent_outlives(const struct slice *slice);
const char *parent_at(const struct slice *slice, const struct node *node);

/* The next steps take all the slices of one function, which may share regions and checks. */
void checks_remove(struct removal *removal, const GPtrArray *slices);   /* checks.c: creations, releases, checks */
void regions_convert(struct removal *removal, const GPtrArray *slices); /* region.c: declares and names the offsets */

/* operand.c: gives the parent and the offset to every call that had the handle. */
bool operands_rewrite(struct removal *removal, const struct slice *slice);
const char *operand_offset(const struct slice *slice, const struct operand *operand); /* its name at `call` */
bool command_add_offset(const struct slice *slice, const struct operand *operand);    /* operand_command.c */

/* carrier.c: a function that is given the handle and does more than wrap one call gets the offset as a parameter too.
 */
bool carrier_fits(struct project *project, const struct symbol *parameter);
const char *carrier_offset(const struct symbol *parameter);
void carriers_widen(struct pass *pass, const GPtrArray *slices); /* of all functions, once the offsets have names */

#endif
