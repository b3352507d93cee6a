/* A map that is still open when its memory is freed or the process exits. */
#include "checks/check.h"

static void maps_abandoned(const Memory *root)
{
    for (const Map *map = root->maps; map && memory_needs_map(root); map = map->next)
        report(&never_unmapped_check, about_site(&map->site), "this map for %s is never unmapped",
               map->writable ? "writing" : "reading");
}

const Check never_unmapped_check = {
    .name = "never-unmapped",
    .level = LEVEL_ERROR,
    .summary = "A map is never unmapped",
    .explanation = "What the host wrote may never reach the device, and the driver may keep the staging memory.\n"
                   "Each map needs its own unmap, also when two maps return the same pointer.\n",
    .maps_abandoned = maps_abandoned,
};
