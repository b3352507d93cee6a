/* Where the pointers of one parse of a kernel text come from, with the parses that it calls into.
 *
 * Each variable, field and function result is a cell, and so is each access. An edge says that one cell's value may
 * flow into another, moved by a multiple of some power of two. The order of statements is ignored and a helper has
 * one set of cells for all its callers, as it has one text. */
#ifndef PROOFS_ALIGNMENT_POINTERS_H
#define PROOFS_ALIGNMENT_POINTERS_H

#include "proofs/alignment/access.h"

struct pointers;

/* Unless it weighs indices, every move counts as fully aligned. */
struct pointers *pointers_new(const struct spellings *spellings, const GPtrArray *units, bool weighs_indices);

/* Makes an access depend on its pointer. */
void pointers_watch(struct pointers *pointers, struct access *access);

/* A new, watched access that holds a pointer variable or field to its own alignment, or to `need` if that is more. */
struct access *pointers_fix_variable(struct pointers *pointers, const struct symbol *variable, struct span at,
                                     uint32_t need, const char *obstacle);

/* Whether the address of a NODE_VARIABLE is taken. */
bool pointers_lead_from(const struct pointers *pointers, const struct node *variable);

/* Adds a reach to every watched access that a parameter's symbol, or a NODE_VARIABLE's address, may flow to. */
void pointers_spread(struct pointers *pointers, const void *cell, struct reach start);

#endif
