// Correct uses of maps that look like mistakes.
#include "setup.h"

#include <utility>

enum { COUNTS = 64, BYTES = COUNTS * sizeof(cl_int) };

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;

static cl_mem make_buffer()
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, nullptr, nullptr);
}

static cl_int *map(cl_mem buffer, cl_map_flags flags, cl_bool blocking = CL_TRUE, cl_event *done = nullptr)
{
    return static_cast<cl_int *>(clEnqueueMapBuffer(queue, buffer, blocking, flags, 0, BYTES, 0, nullptr, done, nullptr));
}

static void unmap(cl_mem buffer, cl_int *counts)
{
    CHECK(clEnqueueUnmapMemObject(queue, buffer, counts, 0, nullptr, nullptr));
}

static void launch(cl_mem buffer)
{
    size_t items = COUNTS;
    CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
}

static void same_condition_twice(cl_mem buffer, bool in_place)
{
    static cl_int staging[COUNTS];
    cl_int *counts = staging;
    if (in_place)
        counts = map(buffer, CL_MAP_WRITE);
    counts[0] = 1;
    if (!in_place)
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, staging, 0, nullptr, nullptr));
    if (in_place)
        unmap(buffer, counts);
    launch(buffer);
}

static void flag_and_cleanup(cl_mem buffer, int count)
{
    bool is_mapped = false;
    cl_int *counts = nullptr;
    if (count > COUNTS)
        goto done;
    counts = map(buffer, CL_MAP_WRITE);
    if (!counts)
        return;
    is_mapped = true;
    if (count == 0)
        goto done;
    counts[count - 1] = 1;
done:
    if (is_mapped)
        unmap(buffer, counts);
    launch(buffer);
}

static void ping_pong(cl_mem front, cl_mem back)
{
    for (int round = 0; round < 4; round++) {
        cl_int *counts = map(back, CL_MAP_WRITE);
        launch(front);
        counts[0] = round;
        unmap(back, counts);
        std::swap(front, back);
    }
}

static void arrays_of_buffers()
{
    cl_mem buffers[3];
    cl_int *pointers[3];
    for (int i = 0; i < 3; i++) {
        buffers[i] = make_buffer();
        pointers[i] = map(buffers[i], CL_MAP_WRITE);
    }
    for (int i = 0; i < 3; i++) {
        pointers[i][0] = i;
        unmap(buffers[i], pointers[i]);
        launch(buffers[i]);
    }
}

static void previous_mapping(cl_mem front, cl_mem back)
{
    cl_int *counts = map(front, CL_MAP_WRITE);
    cl_int *previous = counts;
    counts = map(back, CL_MAP_WRITE);
    unmap(front, previous);
    counts[0] = 1;
    unmap(back, counts);
}

static cl_int waited_for(cl_mem first, cl_mem second)
{
    cl_event done;
    cl_int *a = map(first, CL_MAP_READ, CL_FALSE, &done);
    CHECK(clWaitForEvents(1, &done));
    cl_int sum = a[0];
    unmap(first, a);
    a = map(first, CL_MAP_READ, CL_FALSE);
    cl_int *b = map(second, CL_MAP_READ);
    sum += a[0] + b[0];
    CHECK(clEnqueueCopyBuffer(queue, first, make_buffer(), 0, 0, BYTES, 0, nullptr, nullptr));
    unmap(first, a);
    unmap(second, b);
    return sum;
}

struct Mapped {
    explicit Mapped(cl_mem of) : buffer(of), counts(map(of, CL_MAP_WRITE)) {}
    ~Mapped() { unmap(buffer, counts); }
    cl_mem buffer;
    cl_int *counts;
};

static void scoped(cl_mem buffer)
{
    {
        Mapped mapped(buffer);
        mapped.counts[0] = 1;
    }
    launch(buffer);
}

int main(int argc, char **)
{
    cl_device_id device = first_device();
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    kernel = clCreateKernel(build_file(context, "triple.cl", ""), "triple", nullptr);
    same_condition_twice(make_buffer(), argc > 1);
    flag_and_cleanup(make_buffer(), argc);
    ping_pong(make_buffer(), make_buffer());
    arrays_of_buffers();
    previous_mapping(make_buffer(), make_buffer());
    waited_for(make_buffer(), make_buffer());
    scoped(make_buffer());
    return clFinish(queue);
}
