/* One text's list of kernels in the making: what catalog.c and unparsed.c share. */
#ifndef KERNELS_CATALOG_H
#define KERNELS_CATALOG_H

#include "kernels/survey.h"

#define PUT_TOGETHER "its text is put together at run time"

struct catalog {
    struct kernel_survey *survey;
    struct candidate *candidate;
    GPtrArray *kernels;
    GPtrArray *sources; /* that its parses read */
    GHashTable *seen;   /* kernels, by the `(` of each parameter list that a parse saw */
};

struct kernel *catalog_add_kernel(struct catalog *catalog, const char *name, struct span at);
void kernel_add_parameter(struct arena *arena, struct kernel *kernel, const char *name, enum parameter_kind kind,
                          struct span at);

struct outline;

/* sharing.c: whether CUDA's compiler or the host's may read a kernel too. The outline may be NULL. */
bool definition_is_shared(struct kernel_survey *survey, const struct node *function, const struct outline *outline);
bool signature_is_shared(struct kernel_survey *survey, const struct signature *signature);

/* Adds the kernels of one of the text's sources that no parse saw, and the obstacles that only its tokens show. */
void check_against_tokens(struct catalog *catalog, struct source *source);

#endif
