/* What the two halves of multiple.h share: multiple.c reasons about expressions, and stored.c about variables. */
#ifndef PROOFS_ALIGNMENT_PROOF_H
#define PROOFS_ALIGNMENT_PROOF_H

#include "proofs/alignment/multiple.h"

struct proof {
    struct project *project;
    struct assumption *assumptions; /* about the variables that are being followed, innermost first */
    bool wants_size;                /* a region stands for its size for now, not for its origin */
    bool trusts_inputs;             /* see multiple_assumed */
    bool wants_device;              /* only 0 and the device's base alignment count; see is_device_aligned */
    bool is_hopeful;                /* some assumption is yet to be confirmed */
    unsigned steps, depth;          /* a proof that grows too long or deep gives up */
};

/* Counts steps, and says whether the proof may go on. */
bool proof_spends(struct proof *proof, unsigned steps);

uint32_t prove_expression(struct proof *proof, const struct frame *frame, const struct node *node);
uint32_t prove_binding(struct proof *proof, const struct binding *binding);
uint32_t prove_scalar(struct proof *proof, const struct kernel_parameter *parameter);

/* Of `left op right`, where only the left side's multiple is known yet. */
uint32_t prove_operation(struct proof *proof, const struct frame *frame, const struct node *operation, uint32_t left);

/* Of everything that is ever stored in the variable or field that a node names. */
uint32_t prove_stored(struct proof *proof, const struct frame *frame, const struct node *reference);

/* The answer when nothing is known. A pointer is taken for the start of an allocation until arithmetic is seen. */
uint32_t unproven(const struct type *type);

bool is_region(const struct type *type);
bool is_region_size(const struct symbol *field);
bool asks_base_alignment(const struct node *call);

/* The least that CL_DEVICE_MEM_BASE_ADDR_ALIGN answers: the size of a long16, in bits. It is a power of two. */
enum { BASE_ALIGNMENT_BITS = 1024 };

#endif
