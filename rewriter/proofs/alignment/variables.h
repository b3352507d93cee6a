/* The alignment of a kernel's own variables, in local, private or constant memory. */
#ifndef PROOFS_ALIGNMENT_VARIABLES_H
#define PROOFS_ALIGNMENT_VARIABLES_H

#include "model/project.h"

/* Of a NODE_VARIABLE: its type's, or what an `aligned` attribute asks for. */
uint32_t variable_alignment(const struct node *variable);

/* Where such an attribute can be added; no place if a macro declares it, or it is a parameter. */
struct span variable_attribute_place(const struct node *variable);

/* What a field's distance from the start of its record is a multiple of. */
uint32_t field_alignment(const struct symbol *field);

#endif
