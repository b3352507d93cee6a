#include "emulate/gates.h"

#include "track/state.h"

static size_t gate_count, kept_count, kept_room;
static cl_event *kept;

void gate_add(void)
{
    gate_count++;
}

void gate_remove(void)
{
    gate_count -= gate_count != 0;
    while (!gate_count && kept_count)
        release_event_later(kept[--kept_count]);
}

bool gates_exist(void)
{
    return gate_count != 0;
}

/* One that has failed may be in the middle of being cancelled, and stays. */
static void release_completed(void)
{
    size_t left = 0;
    for (size_t i = 0; i < kept_count; i++) {
        if (event_status(kept[i]) == CL_COMPLETE)
            release_event_later(kept[i]);
        else
            kept[left++] = kept[i];
    }
    kept_count = left;
}

void gates_keep(cl_event event)
{
    if (!gate_count)
        return;
    if (kept_count == kept_room) {
        release_completed();
        kept_room = 2 * kept_count + 16;
        kept = reallocate(kept, kept_room * sizeof *kept);
    }
    below.clRetainEvent(event);
    kept[kept_count++] = event;
}
