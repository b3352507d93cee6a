/* What is known of each offset's alignment, and what each kernel parameter needs. All in bytes, powers of two. */
#ifndef PROOFS_ALIGNMENT_ALIGNMENT_H
#define PROOFS_ALIGNMENT_ALIGNMENT_H

#include "facts/flow/sites.h"

/* What every origin of a site is proven to be a multiple of. */
uint32_t origin_alignment(struct project *project, const struct site *site);

/* Whether every driver accepts a site's origins: each is 0, or rounded to the device's base alignment. Never no. */
struct answer origin_suits_driver(struct project *project, const struct site *site);

/* What an offset must be a multiple of once the vector rule has done all that it can and may. */
uint32_t required_alignment(struct project *project, const struct kernel_parameter *parameter);

/* Whether that is only the most that code or a type which is not seen might need. */
bool required_alignment_is_guess(struct project *project, const struct kernel_parameter *parameter);

/* What the user can do about such a guess. */
const char *required_alignment_advice(struct project *project, const struct kernel_parameter *parameter);

/* How many accesses --accesses=all would speak of, in files that may be written; 0 if that is given. */
unsigned count_unproven_accesses(struct project *project);

#endif
