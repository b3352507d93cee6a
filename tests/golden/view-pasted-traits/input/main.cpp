#include "setup.h"

template <class T> struct Traits;
#define TRAITS(T, Name)                                                    \
    template <> struct Traits<T> {                                         \
        static cl_int retain(T handle) { return clRetain##Name(handle); }   \
        static cl_int release(T handle) { return clRelease##Name(handle); } \
    }
TRAITS(cl_mem, MemObject); // counted
TRAITS(cl_kernel, Kernel);

int main(int argc, char **argv)
{
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0, items = 8;
    float got[128], want[128];
    for (size_t i = 0; i < 128; i++) {
        got[i] = (float)i;
        want[i] = i >= first && i < first + 32 ? 2.0f * i : i;
    }
    cl_int err;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(build_file(context, "twice.cl", ""), "twice", NULL);
    cl_mem all = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof got, got, NULL);

    cl_buffer_region region = {first * sizeof(float), 32 * sizeof(float)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(Traits<cl_mem>::retain(part));
    for (int i = 0; i < 2; i++)
        CHECK(Traits<cl_mem>::release(part));
    CHECK(Traits<cl_kernel>::release(kernel));
    CHECK(clEnqueueReadBuffer(queue, all, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    return verdict(got, want, sizeof got);
}
