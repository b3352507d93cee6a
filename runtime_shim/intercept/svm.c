/* The allocation and freeing of shared virtual memory. */
#include "intercept/enqueue.h"

#include "checks/check.h"
#include "track/devices.h"
#include "track/state.h"

static void check_capabilities(cl_context context, cl_svm_mem_flags flags)
{
    cl_device_svm_capabilities needed = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, had = context_svm(context);
    needed |= flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0;
    needed |= flags & CL_MEM_SVM_ATOMICS ? CL_DEVICE_SVM_ATOMICS : 0;
    shim_lock();
    NOTIFY(needing_svm, needed, had, NULL);
    shim_unlock();
}

INTERCEPT_PLAIN(void *, clSVMAlloc, (cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment),
                (context, flags, size, alignment))
{
    check_capabilities(context, flags);
    void *pointer = driver.clSVMAlloc(context, flags, size, alignment);
    if (!pointer)
        return NULL;
    Site site = site_here();
    if (settings.trace && !inside_callback())
        fill_svm(context, pointer, size);
    shim_lock();
    Memory *memory = svm_add(pointer, size, flags, site);
    NOTIFY(svm_allocated, memory);
    shim_unlock();
    return pointer;
}

INTERCEPT_PLAIN(void, clSVMFree, (cl_context context, void *pointer), (context, pointer))
{
    shim_lock();
    Memory *memory = object_find(OBJECT_SVM, pointer);
    if (memory)
        NOTIFY(freeing_svm, memory, NULL);
    object_release(OBJECT_SVM, pointer);
    shim_unlock();
    driver.clSVMFree(context, pointer);
}

typedef void(CL_CALLBACK *FreeCallback)(cl_command_queue, cl_uint, void **, void *);

typedef struct {
    void **pointers;
    cl_uint count;
    bool by_callback;
} Freeing;

/* A callback may free the memory or keep it, and runs after commands that the host has not waited for. */
static void check_free(const Enqueue *enqueue)
{
    const Freeing *freeing = enqueue->request->detail;
    for (cl_uint i = 0; freeing->pointers && i < freeing->count; i++) {
        Memory *memory = object_find(OBJECT_SVM, freeing->pointers[i]);
        if (!memory)
            continue;
        NOTIFY(freeing_svm, memory, &enqueue->clock);
        memory->pending = (Clock){0};
        memory->last_unmap = (Stamp){0};
        memory->escaped = true;
        if (!freeing->by_callback)
            object_release(OBJECT_SVM, freeing->pointers[i]);
    }
}

INTERCEPT_ENQUEUE(clEnqueueSVMFree,
                  (cl_command_queue queue, cl_uint count, void *pointers[], FreeCallback callback, void *data, WAITING),
                  (queue, count, pointers, callback, data, WAITED), .checking = check_free,
                  .detail = &(Freeing){pointers, count, callback != NULL})
