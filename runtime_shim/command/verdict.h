/* The report of `clmigrate verify`. */
#ifndef SHIM_VERDICT_H
#define SHIM_VERDICT_H

#include "command/compare.h"
#include "command/findings.h"

typedef struct {
    Session sessions[RUNS];
    Findings findings[RUNS]; /* the migrated program's are only the errors that the original does not have */
    Comparison comparison;
    Location location;                /* of the launch that differs */
    bool zero_filled;                 /* the original fails unless new memory is zero */
    bool emulated;                    /* the original ran with its misaligned sub-buffers emulated */
    uint64_t bytes_from, byte_budget; /* of the traces */
} Verification;

/* Whether the migrated program differs, fails or has errors of its own. */
bool verdict_is_fault(const Verification *verification);

void write_verdict(FILE *out, const Verification *verification);
void write_verdict_json(FILE *out, const Verification *verification);

#endif
