/* Under --guard: bytes of a parent that a launch changed although none of its arguments covers them. */
#include "checks/check.h"

#include "track/state.h"

#include <string.h>

/* The first stretch of the root, from `at` on, that no argument covers. Empty when there is none. */
static Range next_gap(const Command *command, const Memory *root, size_t at)
{
    Range gap = {at, root->range.end};
    for (size_t i = 0; i < command->use_count; i++) {
        const Use *use = &command->uses[i];
        if (use->memory->root != root || use->range.end <= at || !range_size(use->range))
            continue;
        if (use->range.start <= at)
            return next_gap(command, root, use->range.end);
        if (use->range.start < gap.end)
            gap.end = use->range.start;
    }
    return gap;
}

/* The likeliest culprit is the writable slice nearest to the damage. */
static const Use *nearest_use(const Command *command, const Memory *root, Range damage)
{
    const Use *nearest = NULL;
    size_t least = SIZE_MAX;
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++) {
        if (use->memory->root != root)
            continue;
        size_t distance =
            damage.start < use->range.start ? use->range.start - damage.end : damage.start - use->range.end;
        distance += use->access == ACCESS_READ ? root->range.end : 0;
        if (distance < least) {
            least = distance;
            nearest = use;
        }
    }
    return nearest;
}

static void check_gap(const Command *command, const Snapshot *snapshot, Range gap)
{
    if (!memcmp(snapshot->before + gap.start, snapshot->after + gap.start, range_size(gap)))
        return;
    while (snapshot->before[gap.start] == snapshot->after[gap.start])
        gap.start++;
    while (snapshot->before[gap.end - 1] == snapshot->after[gap.end - 1])
        gap.end--;
    const Use *use = nearest_use(command, snapshot->root, gap);
    if (use)
        report(&outside_slice_check, about_use(command, use),
               "the launch changed bytes %zu to %zu of the parent, outside its slice (bytes %zu to %zu)", gap.start,
               gap.end - 1, use->range.start, use->range.end - 1);
}

static void launch_inspected(const Inspection *inspection)
{
    for (size_t i = 0; settings.guard && i < inspection->count; i++) {
        const Snapshot *snapshot = &inspection->snapshots[i];
        Range gap = {0, 0};
        while (snapshot->after && range_size(gap = next_gap(inspection->command, snapshot->root, gap.end)))
            check_gap(inspection->command, snapshot, gap);
    }
}

const Check outside_slice_check = {
    .name = "outside-slice",
    .level = LEVEL_ERROR,
    .summary = "A launch changed bytes outside its sub-buffer or view (needs --guard)",
    .explanation = "The kernel wrote to a neighbouring slice: usually the global size was rounded up and the kernel\n"
                   "does not test its index. A bare offset has no size, so for the direct form only writes\n"
                   "before the slice are seen; `clmigrate verify` sees the rest.\n",
    .launch_inspected = launch_inspected,
};
