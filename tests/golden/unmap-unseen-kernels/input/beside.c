/* The unmap is not behind the kernel that is running. */
#include "binary.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_command_queue other = clCreateCommandQueue(f.context, first_device(), 0, NULL);
    cl_program program = load_binary(f.context, argv[0]);
    cl_kernel give = clCreateKernel(program, "give", NULL), take = clCreateKernel(program, "take", NULL);
    clSetKernelArg(take, 0, sizeof f.all, &f.all);
    cl_int *numbers = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    numbers[0] = 1;
    launch(other, give, 1);
    CHECK(clEnqueueUnmapMemObject(f.queue, f.all, numbers, 0, NULL, NULL));
    launch(other, take, 1);
    clFlush(f.queue);
    clFinish(other);
    return clFinish(f.queue);
}
