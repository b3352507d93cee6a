#define CL_TARGET_OPENCL_VERSION 200
#include "setup.h"

static cl_context context;
static cl_command_queue optional;

struct Block {
    cl_command_queue queue;
    void *bytes;

    Block(cl_command_queue line) : queue(line), bytes(clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0))
    {
        if (!bytes)
            exit(1);
    }
    void clear()
    {
        const char zero = 0;
        CHECK(clEnqueueSVMMemFill(queue, bytes, &zero, 1, 64, 0, NULL, NULL));
    }
    ~Block()
    {
        clSVMFree(context, bytes);
    }
};

int main(int argc, char **)
{
    cl_device_id device = first_device();
    cl_device_svm_capabilities kinds = 0;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof kinds, &kinds, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

    Block *block = new Block(queue);
    block->clear();
    delete block;

    // The second queue exists only with an argument, and the memory is freed either way.
    const char one = 1;
    void *scratch = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
    if (!scratch)
        return 1;
    if (argc > 1) {
        optional = clCreateCommandQueue(context, device, 0, NULL);
        CHECK(clEnqueueSVMMemFill(optional, scratch, &one, 1, 64, 0, NULL, NULL));
    }
    clSVMFree(context, scratch);
    return 0;
}
