/* The start of the emulation, and its lock with the errands that wait for it to be given up. */
#include "emulate/layer.h"

#include "track/state.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct Errand {
    struct Errand *next;
    enum { RELEASE_BUFFER, RELEASE_EVENT, FLUSH_QUEUE } kind;
    void *handle;
} Errand;

Driver below;
EmulationListener listener;
ObjectTable records;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned depth __attribute__((tls_model("initial-exec")));
static Errand *errands;

void emulation_start(Driver *table, const EmulationListener *given)
{
    below = *table;
    listener = *given;
#define TAKE_OVER(name) table->name = table->name ? emulate_##name : NULL;
    EMULATED_CALLS(TAKE_OVER)
    pthread_atfork(emulation_lock, emulation_unlock, emulation_unlock);
}

void emulation_lock(void)
{
    if (!depth++)
        pthread_mutex_lock(&lock);
}

static void run_errand(const Errand *errand)
{
    switch (errand->kind) {
    case RELEASE_BUFFER:
        below.clReleaseMemObject(errand->handle);
        break;
    case RELEASE_EVENT:
        below.clReleaseEvent(errand->handle);
        break;
    case FLUSH_QUEUE:
        below.clFlush(errand->handle);
        below.clReleaseCommandQueue(errand->handle);
        break;
    }
}

void emulation_unlock(void)
{
    if (--depth)
        return;
    Errand *due = errands;
    errands = NULL;
    pthread_mutex_unlock(&lock);
    while (due) {
        Errand *errand = due;
        due = errand->next;
        run_errand(errand);
        free(errand);
    }
}

static void add_errand(Errand errand)
{
    if (!errand.handle)
        return;
    errand.next = errands;
    errands = allocate(sizeof errand);
    *errands = errand;
}

void release_buffer_later(cl_mem buffer)
{
    add_errand((Errand){.kind = RELEASE_BUFFER, .handle = buffer});
}

void release_event_later(cl_event event)
{
    add_errand((Errand){.kind = RELEASE_EVENT, .handle = event});
}

void flush_later(cl_command_queue queue)
{
    below.clRetainCommandQueue(queue);
    add_errand((Errand){.kind = FLUSH_QUEUE, .handle = queue});
}

void count_retain(ObjectKind kind, const void *handle)
{
    emulation_lock();
    Object *object = table_find(&records, kind, handle);
    if (object)
        object->references++;
    emulation_unlock();
}

void count_release(ObjectKind kind, const void *handle)
{
    emulation_lock();
    record_release(table_find(&records, kind, handle));
    emulation_unlock();
}

cl_int event_status(cl_event event)
{
    cl_int status = CL_QUEUED;
    below.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

cl_int refuse(cl_int status, const char *reason)
{
    listener.fell_short(true, reason);
    return status;
}
