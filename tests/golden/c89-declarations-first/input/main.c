/* No edit puts a statement before a declaration. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

static const char *text = "__kernel void add(__global int *data) { data[get_global_id(0)] += 1; }\n"
                          "__kernel void twice(__global int *data) { data[get_global_id(0)] *= 2; }\n";
static cl_command_queue queue, other;
static cl_mem all;
static size_t one = 1;

static int put(cl_kernel kernel, cl_int *cells)
{
    cl_int status = clEnqueueUnmapMemObject(queue, all, cells, 0, NULL, NULL);
    int is_good = status == CL_SUCCESS;
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    return is_good;
}

static void put_for_other(cl_kernel kernel, cl_int *cells)
{
    cells[0] = 0;
    clEnqueueUnmapMemObject(queue, all, cells, 0, NULL, NULL);
    clEnqueueNDRangeKernel(other, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    clFinish(other);
}

static cl_int add_to_part(cl_kernel kernel, const cl_buffer_region *region)
{
    cl_int err;
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, region, &err);
    size_t items = 4;
    if (err != CL_SUCCESS)
        return err;
    clSetKernelArg(kernel, 0, sizeof part, &part);
    err = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clReleaseMemObject(part);
    return err;
}

int main(int argc, char **argv)
{
    static cl_int cells[128];
    cl_buffer_region region;
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_program program;
    cl_kernel twice;
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 32;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    other = clCreateCommandQueue(context, device, 0, NULL);
    all = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells, NULL);
    program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    twice = clCreateKernel(program, "twice", NULL);
    clSetKernelArg(twice, 0, sizeof all, &all);
    put_for_other(twice, clEnqueueMapBuffer(queue, all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL));
    if (!put(twice, clEnqueueMapBuffer(queue, all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL)))
        return 1;
    clFinish(queue);
    region.origin = first * sizeof(cl_int);
    region.size = 4 * sizeof(cl_int);
    if (add_to_part(clCreateKernel(program, "add", NULL), &region) != CL_SUCCESS)
        return 1;
    clEnqueueReadBuffer(queue, all, CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL);
    return cells[first] != 1 || cells[first + 4] != 0;
}
