#include "emulate/partings.h"

#include "track/state.h"

#include <stdlib.h>

typedef struct Parting {
    struct Parting *next;
    cl_mem handle;
    cl_event event;
} Parting;

static Parting *partings;

/* Inside its callback, an event need not say yet that it has ended. */
static void collect(cl_event ended)
{
    for (Parting **link = &partings; *link;) {
        Parting *parting = *link;
        if (parting->event != ended && !event_ended(parting->event)) {
            link = &parting->next;
            continue;
        }
        *link = parting->next;
        release_buffer_later(parting->handle);
        release_event_later(parting->event);
        free(parting);
    }
}

static void CL_CALLBACK parting_ended(cl_event event, cl_int status, void *unused)
{
    (void)status;
    (void)unused;
    emulation_lock();
    collect(event);
    emulation_unlock();
}

void parting_add(cl_mem handle, cl_event event)
{
    if (!event)
        return;
    Parting *parting = allocate(sizeof *parting);
    *parting = (Parting){partings, handle, event};
    partings = parting;
    below.clRetainMemObject(handle);
    below.clSetEventCallback(event, CL_COMPLETE, parting_ended, NULL);
}

void partings_collect(void)
{
    collect(NULL);
}
