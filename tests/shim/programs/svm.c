/* Faults of shared virtual memory. */
#include "rig.h"

static cl_int *new_shared(const Rig *rig)
{
    cl_int *shared = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, BYTES, 0);
    EXPECT(shared);
    return shared;
}

static void free_shared(const Rig *rig, cl_int *shared)
{
    CHECK(clFinish(rig->queue));
    clSVMFree(rig->context, shared);
}

#define MAP(rig, shared) clEnqueueSVMMap((rig)->queue, CL_TRUE, CL_MAP_WRITE, shared, BYTES, 0, NULL, NULL)
#define UNMAP(rig, shared) clEnqueueSVMUnmap((rig)->queue, shared, 0, NULL, NULL)

SCENARIO(svm_as_buffer)
{
    cl_int *shared = new_shared(rig), *inside = shared + 3;
    if (rig->faulty)
        SET_BUFFER(rig->plain, inside); /* flags svm_as_buffer */
    else
        CHECK(clSetKernelArgSVMPointer(rig->plain, 0, inside));
    free_shared(rig, shared);
}

SCENARIO(buffer_as_svm)
{
    if (rig->faulty)
        clSetKernelArgSVMPointer(rig->plain, 0, rig->values); /* flags buffer_as_svm */
    else
        CHECK(SET_BUFFER(rig->plain, rig->values));
}

SCENARIO(svm_written_after_unmap)
{
    cl_int *shared = new_shared(rig);
    CHECK(MAP(rig, shared));
    shared[0] = 1;
    shared[1] = rig->faulty ? 0 : 2;
    CHECK(UNMAP(rig, shared));
    if (rig->faulty)
        shared[1] = 2;
    CHECK(clSetKernelArgSVMPointer(rig->plain, 0, shared));
    CHECK(LAUNCH(rig->queue, rig->plain)); /* flags svm_written_after_unmap */
    free_shared(rig, shared);
}

SCENARIO(svm_written_between_launches)
{
    cl_int *shared = new_shared(rig);
    CHECK(clSetKernelArgSVMPointer(rig->plain, 0, shared));
    CHECK(LAUNCH(rig->queue, rig->plain));
    CHECK(clFinish(rig->queue));
    if (!rig->faulty)
        CHECK(MAP(rig, shared));
    shared[ITEMS - 1] ^= 1;
    if (!rig->faulty)
        CHECK(UNMAP(rig, shared));
    CHECK(LAUNCH(rig->queue, rig->plain)); /* flags svm_written_between_launches */
    free_shared(rig, shared);
}

SCENARIO(svm_launch_while_mapped)
{
    cl_int *shared = new_shared(rig);
    CHECK(MAP(rig, shared));
    if (!rig->faulty)
        CHECK(UNMAP(rig, shared));
    CHECK(clSetKernelArgSVMPointer(rig->plain, 0, shared));
    CHECK(LAUNCH(rig->queue, rig->plain)); /* flags svm_launch_while_mapped */
    if (rig->faulty)
        CHECK(UNMAP(rig, shared));
    free_shared(rig, shared);
}

/* `look` touches nothing, so the early free harms nothing. */
SCENARIO(svm_freed_under_launch)
{
    cl_kernel look = kernel_named(rig, "look");
    cl_int *shared = new_shared(rig);
    CHECK(clSetKernelArgSVMPointer(look, 0, shared));
    CHECK(LAUNCH(rig->queue, look));
    if (rig->faulty)
        clSVMFree(rig->context, shared); /* flags svm_freed_under_launch */
    else
        CHECK(clEnqueueSVMFree(rig->queue, 1, (void *[]){shared}, NULL, NULL, 0, NULL, NULL));
    clReleaseKernel(look);
}

SCENARIO(svm_freed_under_unmap)
{
    cl_int *shared = new_shared(rig);
    CHECK(MAP(rig, shared));
    CHECK(UNMAP(rig, shared));
    CHECK(rig->faulty ? clFlush(rig->queue) : clFinish(rig->queue));
    clSVMFree(rig->context, shared); /* flags svm_freed_under_unmap */
}

SCENARIO(host_pointer_as_svm)
{
    static cl_int own[ITEMS];
    cl_int *shared = new_shared(rig);
    clSetKernelArgSVMPointer(rig->plain, 0, rig->faulty ? own : shared); /* flags host_pointer_as_svm */
    free_shared(rig, shared);
}

/* For a device with no fine-grained SVM. */
SCENARIO(fine_grain_unasked)
{
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER;
    if (rig->faulty)
        EXPECT(!clSVMAlloc(rig->context, flags, BYTES, 0)); /* flags fine_grain_unasked */
}

SCENARIO(svm_freed_under_buffer)
{
    void *memory = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_mem cover = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, BYTES, memory, NULL);
    cl_event unmapped;
    CHECK(clEnqueueUnmapMemObject(rig->queue, cover, map_tile(rig->queue, cover, CL_MAP_READ), 0, NULL, &unmapped));
    CHECK(rig->faulty ? clFinish(rig->other) : clWaitForEvents(1, &unmapped));
    clReleaseMemObject(cover);
    clSVMFree(rig->context, memory); /* flags svm_freed_under_buffer */
    clReleaseEvent(unmapped);
}

SCENARIO(svm_read_under_buffer)
{
    void *memory = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, BYTES, 0);
    cl_mem cover = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, BYTES, memory, NULL);
    cl_command_queue reader = rig->faulty ? rig->other : rig->queue;
    cl_int first;
    CHECK(SET_BUFFER(rig->plain, cover));
    CHECK(LAUNCH(rig->queue, rig->plain));
    clEnqueueSVMMemcpy(reader, CL_TRUE, &first, memory, sizeof first, 0, NULL, NULL); /* flags svm_read_under_buffer */
    CHECK(clFinish(rig->queue));
    clReleaseMemObject(cover);
    clSVMFree(rig->context, memory);
}
