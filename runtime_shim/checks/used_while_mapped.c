/* A command on memory that the host has mapped.
 *
 * A map of any part of an object counts for the whole object, its parent and its children, but not
 * for a disjoint sibling. SVM has no such rule, so there only the mapped bytes count, and a transfer
 * may take them for its host memory. */
#include "checks/check.h"

static bool conflicts(const Map *map, const Use *use)
{
    bool overlaps = memory_is_svm(use->memory) ? ranges_overlap(map->range, use->range)
                                               : ranges_overlap(map->object, use->memory->range);
    return overlaps && (map->writable || use->access != ACCESS_READ);
}

static bool doubtful(const Command *command, const Map *map, const Use *use)
{
    bool may_stop_short = command->kernel && memory_is_svm(use->memory) && use->range.start < map->range.start;
    return may_stop_short || (!map->writable && use->access == ACCESS_MAY_WRITE);
}

/* Behind a user event, the host may yet unmap before the command starts. */
static void using_memory(const Command *command, const Use *use, const Clock *clock)
{
    const Map *map = use->memory->root->maps;
    if (!map || use->access < ACCESS_READ || use->as_host || !memory_needs_map(use->memory) || clock_gated(clock))
        return;
    for (; map; map = map->next) {
        if (!conflicts(map, use))
            continue;
        Subject subject = about_use(command, use);
        subject.related = &map->site;
        subject.doubtful = doubtful(command, map, use);
        report(&used_while_mapped_check, subject, "%s %s memory that is still mapped for %s", command->call.name,
               map->writable                 ? "uses"
               : use->access == ACCESS_WRITE ? "writes"
                                             : "may write",
               map->writable ? "writing" : "reading");
    }
}

const Check used_while_mapped_check = {
    .name = "used-while-mapped",
    .level = LEVEL_ERROR,
    .summary = "A command uses memory that is still mapped",
    .explanation = "A discrete GPU gets the host's writes only at the unmap, so the command sees old data; a device\n"
                   "that shares memory with the host hides this. Mapping one region makes the whole buffer count\n"
                   "as mapped. Unmap first. Under a read-only map, a pointer that is not const is a warning.\n",
    .using_memory = using_memory,
};
