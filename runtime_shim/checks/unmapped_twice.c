/* An unmap that matches no open map. */
#include "checks/check.h"

static void unmapping(const Memory *memory, Map *map)
{
    if (!map && memory_needs_map(memory))
        report(&unmapped_twice_check, about_this_call(),
               "the pointer is not mapped: it was unmapped already, or did not come from a map of this memory");
}

const Check unmapped_twice_check = {
    .name = "unmapped-twice",
    .level = LEVEL_ERROR,
    .summary = "A pointer that is not mapped is unmapped",
    .explanation = "Some drivers return CL_INVALID_VALUE, and others copy stale bytes over the buffer. Unmap once,\n"
                   "with the object that was mapped and the very pointer that the map returned.\n",
    .unmapping = unmapping,
};
