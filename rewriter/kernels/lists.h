/* How #if changes a kernel's parameter list, in the list itself and through the macros that it uses. */
#ifndef KERNELS_LISTS_H
#define KERNELS_LISTS_H

#include "kernels/signatures.h"
#include "model/project.h"

/* Whether a word makes a parameter something other than a `__global` pointer or a value. */
bool names_parameter_kind(const struct token *token);

/* The branches that give the list a parameter, or change the kind of one. Macros are looked for in `sources`. */
GPtrArray *list_branches(struct project *project, const GPtrArray *sources, const struct signature *signature);

/* The ways in which their conditionals can come out together, each a list of branches; NULL if there are too many. */
GPtrArray *list_shapes(struct project *project, const GPtrArray *sources, const struct signature *signature,
                       unsigned most);

bool unit_has_shape(const struct unit *unit, const GPtrArray *shape);

#endif
