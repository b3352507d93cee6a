#include "setup.h"

#include <clblast.h>
#include <clblast_c.h>
#include <complex>

#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif

static cl_mem row_of(cl_mem matrix, size_t row)
{
    cl_buffer_region region = {row * 9 * sizeof(real), 9 * sizeof(real)};
    return clCreateSubBuffer(matrix, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

int main()
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem matrix = clCreateBuffer(context, 0, 81 * sizeof(real), NULL, NULL);
    cl_mem top = row_of(matrix, 0), next = row_of(matrix, 1);
    real gain = 2;
    clblast::Swap<real>(9, top, 0, 1, next, 0, 1, &queue);
    clblast::Scal(9, gain, next, 0, 1, &queue);
    clblast::Copy<std::complex<real>>(4, top, 0, 1, matrix, 36, 1, &queue);
#ifdef WIDE
    CLBlastDscal(8, gain, top, 1, 1, &queue, NULL);
#else
    CLBlastSscal(8, gain, top, 1, 1, &queue, NULL);
#endif
    return 0;
}
