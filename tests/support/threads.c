/* Many threads share one view, race to make its real sub-buffer, and race to be the last to release it.
 * The driver is a stub that counts references, so ThreadSanitizer sees only the header's own code. */
#include <CL/cl.h>
#include <pthread.h>

#include "clmigrate_view.h"
#include "fixture.h"

enum { THREADS = 8, ROUNDS = 100 };

struct _cl_mem {
    long references;
};

static struct _cl_mem parent, sub_buffer;

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t size, void *value, size_t *size_ret)
{
    (void)buffer, (void)size_ret;
    memset(value, 0, size);
    if (name == CL_MEM_TYPE)
        *(cl_mem_object_type *)value = CL_MEM_OBJECT_BUFFER;
    if (name == CL_MEM_SIZE)
        *(size_t *)value = BYTES;
    return CL_SUCCESS;
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t size, void *value, size_t *size_ret)
{
    (void)context, (void)name, (void)size, (void)size_ret;
    *(cl_uint *)value = 1;
    return CL_SUCCESS;
}

/* The counts are relaxed, so that they order nothing and hide no race. */
cl_int clRetainMemObject(cl_mem buffer)
{
    __atomic_add_fetch(&buffer->references, 1, __ATOMIC_RELAXED);
    return CL_SUCCESS;
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    __atomic_sub_fetch(&buffer->references, 1, __ATOMIC_RELAXED);
    return CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                         cl_int *status)
{
    (void)buffer, (void)flags, (void)type, (void)info;
    sched_yield();
    *status = clRetainMemObject(&sub_buffer);
    return &sub_buffer;
}

static void *use_and_release(void *view)
{
    EXPECT(clmRealBuffer(view), &sub_buffer);
    OK(clmReleaseMemObject(view));
    return NULL;
}

int main(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[THREADS];
        cl_buffer_region region = {4, 4};
        cl_mem view = clmCreateView(&parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        for (int i = 0; i < THREADS; i++) {
            OK(clmRetainMemObject(view));
            OK(pthread_create(&threads[i], NULL, use_and_release, view));
        }
        OK(clmReleaseMemObject(view));
        for (int i = 0; i < THREADS; i++)
            OK(pthread_join(threads[i], NULL));
        EXPECT(parent.references, 0);
        EXPECT(sub_buffer.references, 0);
    }
    return 0;
}
