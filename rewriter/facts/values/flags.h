/* The bits that a flags argument may have. */
#ifndef FACTS_VALUES_FLAGS_H
#define FACTS_VALUES_FLAGS_H

#include "facts/calls/chains.h"

/* The values that the OpenCL headers give these names. */
enum {
    MEM_READ_WRITE = 1 << 0,
    MEM_WRITE_ONLY = 1 << 1,
    MEM_READ_ONLY = 1 << 2,
    MEM_USE_HOST_PTR = 1 << 3,
    MEM_ALLOC_HOST_PTR = 1 << 4,
    MEM_COPY_HOST_PTR = 1 << 5,
    MEM_HOST_WRITE_ONLY = 1 << 7,
    MEM_HOST_READ_ONLY = 1 << 8,
    MEM_HOST_NO_ACCESS = 1 << 9,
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

/* The bits that an expression has whenever it is met in one chain of calls. */
uint64_t flags_surely_set(struct project *project, struct moment at);

bool flags_lack(struct flags flags, uint64_t bits); /* surely */

#endif
