// All wrappers share one field, but each buffer ends with the local that holds it.
#include "setup.h"

struct Held {
    cl_mem memory;
    explicit Held(cl_mem given) : memory(given) {}
    Held(const Held &other) : memory(other.memory) { clRetainMemObject(memory); }
    ~Held() { clReleaseMemObject(memory); }
    cl_mem get() const { return memory; }
};

static cl_context context;
static cl_command_queue upload, download;
static int value;

static void fill_and_drop()
{
    Held scratch(clCreateBuffer(context, 0, sizeof value, NULL, NULL));
    void *mapped = clEnqueueMapBuffer(upload, scratch.get(), CL_TRUE, CL_MAP_WRITE, 0, sizeof value, 0, NULL, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(upload, scratch.get(), mapped, 0, NULL, NULL));
}

static Held fill_and_keep()
{
    Held kept(clCreateBuffer(context, 0, sizeof value, NULL, NULL));
    void *mapped = clEnqueueMapBuffer(upload, kept.get(), CL_TRUE, CL_MAP_WRITE, 0, sizeof value, 0, NULL, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(upload, kept.get(), mapped, 0, NULL, NULL));
    return kept;
}

int main()
{
    cl_device_id device = first_device();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    upload = clCreateCommandQueue(context, device, 0, NULL);
    download = clCreateCommandQueue(context, device, 0, NULL);
    Held result = fill_and_keep();
    CHECK(clEnqueueReadBuffer(download, result.get(), CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    fill_and_drop();
    CHECK(clEnqueueReadBuffer(download, result.get(), CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return 0;
}
