// The gate is set as soon as the fill is behind it, so it cannot hold up the unmap on the other thread.
#include "setup.h"

#include <thread>

template <typename T, cl_int (*Release)(T)> class Held {
    T object = nullptr;

public:
    Held(T given) : object(given) {}
    ~Held() { Release(object); }
    operator T() const { return object; }
};

static cl_context context;
static cl_command_queue upload, download;
static cl_mem tally;
static int value;

static void clear()
{
    for (int round = 0; round < 2; round++) {
        cl_int err;
        Held<cl_event, clReleaseEvent> gate = clCreateUserEvent(context, &err);
        cl_event list = gate;
        err = clEnqueueFillBuffer(upload, tally, &value, sizeof value, 0, sizeof value, 1, &list, NULL);
        CHECK(err);
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(clFinish(upload));
    }
}

int main()
{
    cl_device_id device = first_device();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    upload = clCreateCommandQueue(context, device, 0, NULL);
    download = clCreateCommandQueue(context, device, 0, NULL);
    tally = clCreateBuffer(context, 0, sizeof value, NULL, NULL);
    std::thread(clear).join();
    void *mapped = clEnqueueMapBuffer(upload, tally, CL_TRUE, CL_MAP_WRITE, 0, sizeof value, 0, NULL, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(upload, tally, mapped, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(download, tally, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    return 0;
}
