/* The only program with a view has no kernel, so the namesakes of the other two do not concern it. */
#include "harness.h"

static cl_mem parts[2];

int main(int argc, char **argv)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_buffer_region region = {argc > 1 ? strtoul(argv[1], NULL, 10) : 0, 256};
    parts[0] = clCreateBuffer(context, 0, 4096, NULL, NULL);
    parts[1] = clCreateSubBuffer(parts[0], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    for (int i = 0; i < 2; i++)
        release(parts[i]);
    return 0;
}
