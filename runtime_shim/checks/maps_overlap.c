/* A map for writing of bytes that another such map still holds. */
#include "checks/check.h"

static void using_memory(const Command *command, const Use *use, const Clock *clock)
{
    (void)command;
    (void)clock;
    if (use->access != ACCESS_MAP_WRITE || use->memory->opaque || memory_is_svm(use->memory))
        return;
    for (const Map *map = use->memory->root->maps; map; map = map->next) {
        Subject subject = about_this_call();
        subject.related = &map->site;
        if (map->writable && ranges_overlap(map->range, use->range))
            report(&maps_overlap_check, subject,
                   "this map for writing overlaps a range that is still mapped for writing");
    }
}

const Check maps_overlap_check = {
    .name = "maps-overlap",
    .level = LEVEL_ERROR,
    .summary = "Two maps for writing overlap",
    .explanation = "A driver may refuse the second map. One that hands out a copy for each map lets the later unmap\n"
                   "undo what was written through the other. Unmap first, or map one range that covers both.\n",
    .using_memory = using_memory,
};
