/* A program for timing `clmigrate verify`: shim-verified LAUNCHES BYTES CHANGED makes that many launches on one
 * buffer, each of which changes its first CHANGED bytes. */
#include "timing.h"

int main(int argc, char **argv)
{
    const char *text = "__kernel void bump(__global int *values) { values[get_global_id(0)] += 1; }";
    require(argc != 4, "usage: shim-verified LAUNCHES BYTES CHANGED");
    size_t items = strtoul(argv[3], NULL, 10) / sizeof(cl_int);
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "bump", NULL);
    cl_mem values = clCreateBuffer(context, CL_MEM_READ_WRITE, strtoul(argv[2], NULL, 10), NULL, NULL);
    require(clSetKernelArg(kernel, 0, sizeof values, &values), "setting the buffer");
    for (size_t left = strtoul(argv[1], NULL, 10); left; left--)
        require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "launching");
    return clFinish(queue) != CL_SUCCESS;
}
