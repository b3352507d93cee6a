#include "proofs/ordering/hazard.h"

#include "proofs/ordering/searches.h"

static void (*const SEARCHES[])(struct project *project, GPtrArray *hazards) = {
    [HAZARD_IN_ORDER] = find_unmap_hazards,
    [HAZARD_UNFLUSHED] = find_unmap_hazards,
    [HAZARD_SAME_QUEUE] = find_unmap_hazards,
    [HAZARD_OTHER_QUEUE] = find_unmap_hazards,
    [HAZARD_UNFOLLOWED] = find_unmap_hazards,
    [HAZARD_STILL_MAPPED] = find_mapped_hazards,
    [HAZARD_OVERLAP] = find_mapped_hazards,
    [HAZARD_NEVER_UNMAPPED] = find_mapped_hazards,
    [HAZARD_READ_ONLY] = find_mapped_hazards,
    [HAZARD_MAP_PENDING] = find_early_accesses,
    [HAZARD_AFTER_UNMAP] = find_late_accesses,
    [HAZARD_EARLY_FREE] = find_early_frees,
    [HAZARD_OUTSIDE_MAP] = find_unmapped_accesses,
    [HAZARD_HOST_PENDING] = find_host_pointer_hazards,
    [HAZARD_HOST_STALE] = find_host_pointer_hazards,
    [HAZARD_HOST_UNSENT] = find_host_pointer_hazards,
    [HAZARD_HOST_GONE] = find_host_pointer_hazards,
    [HAZARD_CONTAINER_MAPPED] = find_container_hazards,
    [HAZARD_CONTAINER_UNMAPPED] = find_container_hazards,
    [HAZARD_CONTAINER_FREED] = find_container_hazards,
    [HAZARD_SLICE_FLAGS] = find_slice_faults,
    [HAZARD_SLICE_OF_SLICE] = find_slice_faults,
};

const GPtrArray *hazards_of(struct project *project, enum hazard_kind kind)
{
    unsigned first = 0;
    while (SEARCHES[first] != SEARCHES[kind])
        first++;
    void **found = project_memo(project, (struct memo_key){&SEARCHES[first], NULL, NULL, 0});
    if (!*found)
        SEARCHES[kind](project, *found = arena_list(project->arena));
    GPtrArray *hazards = arena_list(project->arena);
    FOR_EACH (struct hazard *, hazard, *found)
        if (hazard->kind == kind)
            g_ptr_array_add(hazards, hazard);
    return hazards;
}
