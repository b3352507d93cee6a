/* Conditions that test whether an OpenCL call succeeded: its status, or the event or pointer that it made. */
#ifndef PROOFS_ORDERING_SUCCESS_H
#define PROOFS_ORDERING_SUCCESS_H

#include "proofs/ordering/moment.h"

/* A condition as a comparison with a constant. */
struct test {
    struct node *subject;
    int64_t constant;
    bool holds_if_equal;
    bool is_equality; /* else a sign test, which says the same about a status */
};

struct test test_of(const struct node *condition);

/* Whether an integer is what an OpenCL call returned. */
bool node_is_status(struct ordering *ordering, const struct node *node);

/* Whether a condition has one outcome as long as OpenCL calls succeed, and which. */
bool outcome_on_success(struct ordering *ordering, const struct node *condition, bool *outcome);

#endif
