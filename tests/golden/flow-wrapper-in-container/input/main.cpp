#include "setup.h"

#include <map>

template <class T> struct Handle {
    T raw;
    explicit Handle(T given) : raw(given) {}
};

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
    std::map<int, Handle<cl_mem>> pool;
    pool.emplace(1, Handle<cl_mem>(part));
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &pool.at(1)));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clReleaseMemObject(part));
    CHECK(clEnqueueReadBuffer(queue, all, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    return verdict(got, want, sizeof got);
}
