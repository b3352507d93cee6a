#include "harness.h"

int main(void)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(build_text(context, "__kernel void test(__global int *p, int n) { *p = n; }", ""), "test", NULL);
    cl_mem whole = clCreateBuffer(context, 0, 4096, NULL, NULL);
    CHECK(set_argument(kernel, 0, sizeof(cl_mem), &whole));
    release(whole);
    return 0;
}
