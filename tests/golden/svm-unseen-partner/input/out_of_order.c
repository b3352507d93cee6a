/* `give` may wait for `take`, which can overtake it. */
#define CL_TARGET_OPENCL_VERSION 200
#include "binary.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_program program = load_binary(f.context, argv[0]);
    cl_command_queue other = clCreateCommandQueue(f.context, first_device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_kernel give = clCreateKernel(program, "give", NULL), take = clCreateKernel(program, "take", NULL);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    clSetKernelArgSVMPointer(give, 0, p);
    launch(other, give, 1);
    clSVMFree(f.context, p);
    launch(other, take, 1);
    return clFinish(other);
}
