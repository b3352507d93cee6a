/* The power of two that an expression is always a multiple of, in host code or in a kernel.
 * A cl_buffer_region stands for its origin, and an SVM pointer for its distance from its allocation's start. */
#ifndef PROOFS_ALIGNMENT_MULTIPLE_H
#define PROOFS_ALIGNMENT_MULTIPLE_H

#include "facts/flow/sites.h"

/* More than any type needs. It is also the answer for 0. */
enum { FULLY_ALIGNED = 1 << 16 };

uint32_t multiple_of_constant(int64_t value);
uint32_t multiple_of_product(uint32_t left, uint32_t right);

/* A NULL frame means every call of the node's function. */
uint32_t multiple_of(struct project *project, const struct frame *frame, const struct node *node);

/* The same in a kernel, if the numbers that it is given or reads from memory are all fully aligned. */
uint32_t multiple_assumed(struct project *project, const struct node *node);

/* The same for all that a kernel's scalar parameter is given, or is declared to be. */
uint32_t multiple_of_scalar(struct project *project, const struct kernel_parameter *parameter);

/* The same for what a pointer points at. */
uint32_t multiple_behind(struct project *project, const struct frame *frame, const struct node *pointer);

/* The same for the value that a setter gives to a kernel. */
uint32_t multiple_of_binding(struct project *project, const struct binding *binding);

/* Whether the origin behind a pointer to a region is 0, or a multiple of the base alignment that the host asked for. */
bool is_device_aligned(struct project *project, const struct frame *frame, const struct node *region);

#endif
