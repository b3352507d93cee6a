/* Walks three traces in step: the original, the original again, and the migrated program.
 * Launches are matched by their order, and buffers by the argument that they are given as. */
#ifndef SHIM_COMPARE_H
#define SHIM_COMPARE_H

#include "command/bytes.h"

enum { ORIGINAL, REPEAT, MIGRATED, RUNS };

typedef enum {
    DIFFERENCE_NONE,
    DIFFERENCE_UNREPEATABLE, /* the two runs of the original make different launches */
    DIFFERENCE_DAMAGED,      /* a trace cannot be read */
    DIFFERENCE_DIGEST,       /* contents differ of which a trace has only the digest */
    DIFFERENCE_MISSING,      /* the migrated program stops launching early */
    DIFFERENCE_EXTRA,        /* or goes on */
    DIFFERENCE_KERNEL,       /* it launches another kernel, or gives it other kinds of memory */
    DIFFERENCE_INPUT,        /* bytes differ before the launch */
    DIFFERENCE_OUTPUT,       /* bytes differ after it */
} Difference;

typedef struct {
    Difference difference;
    uint64_t launch; /* of the difference, from 1; with none, the number of launches */
    uint64_t launch_in_process;
    uint64_t compared; /* launches of which some buffer was compared */
    char kernel[NAME_SIZE], migrated_kernel[NAME_SIZE];
    Place place; /* of the migrated program's launch */
    int process;

    /* Where bytes differ. */
    TraceSlice slice, migrated_slice;
    Mismatch mismatch;
    size_t outside; /* how many of them lie outside `slice` */

    /* Launches in which bytes were left out because the original disagrees with itself. */
    uint64_t unstable_launches, first_unstable;
    char unstable_kernel[NAME_SIZE];
} Comparison;

void compare_traces(Comparison *comparison, Replay replays[RUNS], const Tolerance *tolerance);

#endif
