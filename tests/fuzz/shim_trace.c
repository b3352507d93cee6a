/* The traces that `clmigrate verify` compares. The input is one trace, or an original's followed by a migrated
 * program's of the same length. A trace must never differ from itself. */
/* sources: runtime_shim/command/replay.c runtime_shim/command/compare.c runtime_shim/command/bytes.c */
/* sources: runtime_shim/command/session.c runtime_shim/command/command.c runtime_shim/track/state.c */
#include "fuzz.h"

#include "command/compare.h"

#include <stdlib.h>

enum { LARGEST_BUFFER = 1 << 16 };

static Difference compare(const uint8_t *original, const uint8_t *migrated, size_t size)
{
    static const Tolerance tolerance = {.limit = 1e-5};
    Replay replays[RUNS];
    Comparison comparison;
    for (int run = 0; run < RUNS; run++)
        replays[run] = (Replay){.largest = LARGEST_BUFFER,
                                .file = fmemopen((void *)(run == MIGRATED ? migrated : original), size, "rb")};
    compare_traces(&comparison, replays, &tolerance);
    for (int run = 0; run < RUNS; run++)
        replay_close(&replays[run]);
    return comparison.difference;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    Difference own = compare(data, data, size);
    if (own != DIFFERENCE_NONE && own != DIFFERENCE_DAMAGED)
        abort();
    compare(data, data + size / 2, size / 2);
    return 0;
}
