/* The bits that a flags argument may have. */
#ifndef FACTS_VALUES_FLAGS_H
#define FACTS_VALUES_FLAGS_H

#include "facts/calls/chains.h"

/* The values that the OpenCL headers give these names. */
enum {
    MEM_READ_ONLY = 1 << 2,
    MEM_USE_HOST_PTR = 1 << 3,
    MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10,
    MEM_SVM_ATOMICS = 1 << 11,
    MAP_READS = 1 << 0,
    MAP_WRITES = 1 << 1 | 1 << 2,
    QUEUE_OUT_OF_ORDER = 1 << 0,
};

struct flags {
    uint64_t bits; /* each is set by some constant that may reach the argument */
    bool is_open;  /* something else may reach it too */
};

/* Of an integer expression, or of a list of queue properties. A NULL frame means any. */
struct flags flags_of(struct project *project, const struct frame *frame, const struct node *node);

/* Of the ROLE_FLAGS argument of the call that made a value. */
struct flags flags_of_value(struct project *project, const struct value *value);

bool flags_lack(struct flags flags, uint64_t bits); /* surely */

#endif
