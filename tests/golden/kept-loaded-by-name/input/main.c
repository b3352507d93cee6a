/* The loader fills a pointer of another name through its address, so only the arguments show which call this is. */
#include "setup.h"

#include <dlfcn.h>

typedef cl_mem (*cutter)(cl_mem, cl_mem_flags, cl_buffer_create_type, const void *, cl_int *);

static const char *name_of_cut = "clCreateSubBuffer";
static cutter pointer_to_cut;

void look_up(void *library, const char *name, void **function);

#define LOAD(library, function) look_up(library, name_of_##function, (void **)&pointer_to_##function)

int main(int argc, char **argv)
{
    LOAD(dlopen(argv[1], RTLD_NOW), cut);
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_mem whole = clCreateBuffer(context, 0, 4096, NULL, NULL);
    const cl_buffer_region region = {argc * sizeof(float), 8 * sizeof(float)};
    cl_mem part = pointer_to_cut(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    return clReleaseMemObject(part);
}
