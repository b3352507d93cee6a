#include "fixture.h"

static inline cl_program load_binary(cl_context context, const char *path)
{
    static unsigned char bytes[65536];
    const unsigned char *start = bytes;
    cl_device_id device = first_device();
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    return clCreateProgramWithBinary(context, 1, &device, &size, &start, NULL, NULL);
}
