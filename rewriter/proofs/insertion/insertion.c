#include "proofs/insertion/insertion.h"

#include "proofs/insertion/availability.h"
#include "proofs/insertion/liveness.h"
#include "proofs/insertion/user_events.h"

struct answer insertion_is_safe(struct project *project, const struct insertion *insertion)
{
    struct answer is_safe = answer_of(true);
    if (insertion->function)
        is_safe = function_is_available(project, insertion->function, insertion->like);
    if (surely(is_safe) && insertion->name)
        is_safe = name_is_alive(project, insertion);
    if (surely(is_safe) && insertion->name && insertion->owner.node)
        is_safe = name_lasts_to_owner(project, insertion);
    if (surely(is_safe) && insertion->name && insertion->extent.source)
        is_safe = name_lasts_through_extent(project, insertion);
    if (surely(is_safe) && insertion->stall != STALLS_NOTHING)
        is_safe = wait_ends(project, insertion);
    return is_safe;
}
