/* Who writes a variable, a field, or what an expression names. */
#ifndef FACTS_WRITES_WRITES_H
#define FACTS_WRITES_WRITES_H

#include "model/project.h"

enum write_kind {
    WRITE_ASSIGN,  /* `=`, or a field's entry in braces */
    WRITE_UPDATE,  /* `+=` and its kin, `++` or `--` */
    WRITE_LENT,    /* a call is given its address or a reference, and may write through that */
    WRITE_ALIASED, /* its address or a reference to it is kept */
    WRITE_UNSEEN,  /* a NODE_UNSEEN names it */
};

struct write {
    enum write_kind kind;
    struct node *mention; /* the NODE_NAME, NODE_MEMBER or NODE_ENTRY */
    struct node *target;  /* that, or the part of it that is written: `region.origin`, `cells[i]` */
    struct node *at;      /* the assignment, step, call or NODE_UNSEEN; else whatever takes the address */
    struct node *value;   /* the right side, if it has one */
};

struct writes {
    GPtrArray *all;            /* struct write. A variable's initialiser is not among them. */
    struct answer is_complete; /* unknown if unseen code names it, or may reach it without a name */
    bool is_captured;          /* a lambda names it */
};

/* Of a variable or field of a host or a kernel, in all units. A pointer is not written by a store through it, nor an
 * object of the bindings by anything but assignment, nor anything by a function that is seen only to read it. */
const struct writes *writes_of(struct project *project, const struct unit *unit, const struct symbol *symbol);

/* Whether a variable surely keeps the value that it starts with. */
bool variable_is_fixed(struct project *project, const struct unit *unit, const struct symbol *symbol);

/* All that may make an expression such as `job->buffers[i]` mean something else. */
struct changes {
    GHashTable *nodes; /* the writes' `at` nodes, and every call that may lead to one */
    struct answer is_complete;
};

const struct changes *writes_changing(struct project *project, const struct node *expression);

/* Unknown if a record may be filled as bytes, as by fread, or made from memory of another type. */
struct answer record_is_only_named(struct project *project, const struct type *record);

#endif
