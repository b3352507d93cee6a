/* Libraries that take a buffer together with an offset: CLBlast, clBLAS, and those in the configuration. */
#ifndef FACTS_FLOW_LIBRARIES_H
#define FACTS_FLOW_LIBRARIES_H

#include "model/project.h"

struct library_operand {
    struct node *offset; /* the argument that holds the buffer's offset */
    uint32_t unit;       /* bytes per step of it */
};

/* Whether an argument of a call is a buffer that has an offset, and which. */
bool library_operand(const struct project *project, const struct node *call, const struct node *buffer,
                     struct library_operand *operand);

#endif
