/* Slices on several devices, and in the functions of extensions. Each scenario checks itself, and needs pretend.c. */
#include "slices.h"

static cl_platform_id first_platform(void)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    return platform;
}

/* The first write stands behind a user event, and a second on the same device ends before it. Then the other device
 * writes a slice: at once in the faulty one, and else after the first. */
SCENARIO(two_devices_behind_gate)
{
    cl_device_id devices[2];
    cl_command_queue queues[3];
    cl_int indices[ITEMS];
    cl_event first, second;
    for (int i = 0; i < ITEMS; i++)
        indices[i] = i;
    CHECK(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 2, devices, NULL));
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
    cl_mem parent = new_buffer(&(Rig){.context = context}, CL_MEM_READ_WRITE, indices), slices[3];
    cl_event gate = clCreateUserEvent(context, NULL);
    for (size_t i = 0; i < 3; i++) {
        queues[i] = clCreateCommandQueue(context, devices[i / 2], 0, NULL);
        slices[i] = odd_slice(parent, 0, 1 + i, 1);
    }
    const size_t size = sizeof(cl_int);
    CHECK(clEnqueueWriteBuffer(queues[0], slices[0], CL_FALSE, 0, size, &indices[2], 1, &gate, &first));
    CHECK(clEnqueueWriteBuffer(queues[1], slices[1], CL_FALSE, 0, size, &indices[3], 0, NULL, &second));
    CHECK(clWaitForEvents(1, &second));
    cl_int status = clEnqueueWriteBuffer(queues[2], slices[2], CL_FALSE, 0, size, &indices[4], !rig->faulty,
                                         rig->faulty ? NULL : &first, NULL);
    EXPECT(status == (rig->faulty ? CL_MISALIGNED_SUB_BUFFER_OFFSET : CL_SUCCESS));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queues[0]) | clFinish(queues[2]));
    expect_added(queues[0], parent, 1, rig->faulty ? 2 : 3, 1);
}

/* The slice that the argument had before must not come back at the launch. */
SCENARIO(argument_set_by_extension)
{
    __typeof__(&clSetKernelArgSVMPointer) set =
        clGetExtensionFunctionAddressForPlatform(first_platform(), "clSetKernelArgSVMPointerARM");
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE);
    cl_int *shared = clSVMAlloc(rig->context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, TILE_BYTES, 0);
    *shared = 41;
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(set(rig->plain, 0, shared));
    CHECK(LAUNCH(rig->queue, rig->plain));
    expect_added(rig->queue, rig->values, 0, 0, 0);
    EXPECT(*shared == 42);
    clSVMFree(rig->context, shared);
    CHECK(clReleaseMemObject(slice));
}

/* The driver would take the size from the parent's first bytes. */
SCENARIO(slice_as_content_size)
{
    cl_int (*tie)(cl_mem, cl_mem) =
        clGetExtensionFunctionAddressForPlatform(first_platform(), "clSetContentSizeBufferPoCL");
    cl_mem content = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    cl_mem size = rig->faulty ? odd_slice(rig->values, 0, 2, 2) : new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    EXPECT(tie && tie(content, size) == (rig->faulty ? CL_MISALIGNED_SUB_BUFFER_OFFSET : CL_SUCCESS));
}
