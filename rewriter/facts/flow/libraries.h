/* Libraries that take a buffer together with an offset: CLBlast, clBLAS, and those in the configuration. */
#ifndef FACTS_FLOW_LIBRARIES_H
#define FACTS_FLOW_LIBRARIES_H

#include "model/project.h"

struct library_operand {
    struct node *offset;   /* the argument that holds the buffer's offset */
    uint32_t unit;         /* bytes per step of it; 0 if another build or instance may have another */
    const char *unit_text; /* the same as an expression, which holds at the call in every build */
    const char *extent;    /* the range that the library tests, as in library_routines.def; "" if it tests none */
};

/* Whether an argument of a call is a buffer that has an offset, and which. */
bool library_operand(const struct project *project, const struct node *call, const struct node *buffer,
                     struct library_operand *operand);

/* The unit of the same argument in a routine that differs from a call's only in its precision; else 0. */
uint32_t library_unit_in_sibling(const struct node *call, unsigned index, const char *sibling);

#endif
