/* Conditions that test whether an OpenCL call succeeded: its status, or the event or pointer that it made. */
#ifndef FACTS_STATUS_STATUS_H
#define FACTS_STATUS_STATUS_H

#include "facts/calls/chains.h"

/* A condition as a comparison with a constant. */
struct test {
    struct node *subject;
    int64_t constant;
    bool holds_if_equal;
    bool is_equality; /* else a sign test, which says the same about a status */
};

struct test test_of(const struct node *condition);

/* Whether an integer is what an OpenCL call returned. */
bool node_is_status(struct project *project, const struct node *node);

/* Whether a condition has one outcome as long as OpenCL calls succeed, and which. */
bool outcome_on_success(struct project *project, const struct node *condition, bool *outcome);

/* A test of the API calls wrongly on purpose, and then compares the status with one of the CL_INVALID_ codes. */
bool call_is_meant_to_fail(const struct node *call);

#endif
