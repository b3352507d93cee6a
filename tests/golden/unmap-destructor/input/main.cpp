#include "setup.h"

enum { COUNTS = 64, BYTES = COUNTS * sizeof(cl_int) };

class Mapped {
public:
    Mapped(cl_command_queue queue, cl_mem buffer) : queue_(queue), buffer_(buffer)
    {
        counts = static_cast<cl_int *>(
            clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, nullptr, nullptr, nullptr));
    }

    ~Mapped()
    {
        CHECK(clEnqueueUnmapMemObject(queue_, buffer_, counts, 0, nullptr, nullptr));
    }

    cl_int *counts;

private:
    cl_command_queue queue_;
    cl_mem buffer_;
};

static bool set_first(cl_command_queue queue, cl_mem buffer, cl_int value)
{
    Mapped mapped(queue, buffer);
    mapped.counts[0] = value;
    return true;
}

int main()
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue upload = clCreateCommandQueue(context, device, 0, nullptr);
    cl_command_queue download = clCreateCommandQueue(context, device, 0, nullptr);
    cl_mem tally = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, nullptr, nullptr);
    cl_int first = 0, want = 7;
    set_first(upload, tally, want);
    CHECK(clEnqueueReadBuffer(download, tally, CL_TRUE, 0, sizeof first, &first, 0, nullptr, nullptr));
    return verdict(&first, &want, sizeof want);
}
