/* Which bytes of one parent differ between two runs, leaving out those that mean nothing:
 * bytes that are as they were created in both runs, bytes marked unstable in the first, and reals
 * that agree within the tolerance. */
#ifndef SHIM_BYTES_H
#define SHIM_BYTES_H

#include "command/replay.h"

typedef struct {
    double limit;                         /* |a - b| may reach limit * max(1, |a|, |b|); 0 for none */
    const char *float_type, *double_type; /* optional: typedefs that stand for them */
} Tolerance;

/* `first` and `last` mean something only if `count` is not 0. */
typedef struct {
    size_t first, last, count;
} Mismatch;

/* Remembers that the parent holds reals, if the slice's type says so. */
void note_reals(Contents *parent, const TraceSlice *slice, const Tolerance *tolerance);

/* Compares bytes `start` up to `end` of two parents of one size. */
Mismatch find_mismatch(const Contents *reference, const Contents *other, size_t start, size_t end,
                       const Tolerance *tolerance);

void mark_unstable(Contents *reference, size_t start, size_t end);
void mark_stable(Contents *reference);

#endif
