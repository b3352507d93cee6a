/* Views against real sub-buffers: each request is made of both, and must give the same status and bytes.
 * The views also start at origins that the driver would refuse, and must then do the same, shifted. */
#include <CL/cl.h>

#include "clmigrate_view.h"
#include "fixture.h"

enum { SIZE = 1024, ROUNDS = 1500 };

static struct fixture device;

/* Two neighbouring parts of a parent, the first at `origin`. */
struct subject {
    cl_mem parent, part, next;
    size_t origin;
};

static size_t draw(unsigned *seed, size_t limit)
{
    *seed = *seed * 1103515245u + 12345u;
    return (*seed >> 16) % limit;
}

static void compare_query(cl_mem real, cl_mem view, cl_mem_info name)
{
    cl_ulong want = 0, got = 0;
    size_t want_size = 0, got_size = 0;
    OK(clGetMemObjectInfo(real, name, sizeof want, &want, &want_size));
    OK(clmGetMemObjectInfo(view, name, sizeof got, &got, &got_size));
    EXPECT(got, want);
    EXPECT(got_size, want_size);
    EXPECT(clmGetMemObjectInfo(view, name, 1, &got, NULL), CL_INVALID_VALUE);
}

static void compare_access(cl_mem real, cl_mem view)
{
    char byte = 0;
    cl_command_queue queue = device.queue;
    EXPECT(clmEnqueueReadBuffer(queue, view, CL_TRUE, 0, 1, &byte, 0, NULL, NULL),
           clEnqueueReadBuffer(queue, real, CL_TRUE, 0, 1, &byte, 0, NULL, NULL));
    EXPECT(clmEnqueueWriteBuffer(queue, view, CL_TRUE, 0, 1, &byte, 0, NULL, NULL),
           clEnqueueWriteBuffer(queue, real, CL_TRUE, 0, 1, &byte, 0, NULL, NULL));
}

static void compare_creation(cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region)
{
    static const cl_mem_info names[] = {
        CL_MEM_TYPE,      CL_MEM_FLAGS,           CL_MEM_SIZE,    CL_MEM_OFFSET,
        CL_MEM_MAP_COUNT, CL_MEM_REFERENCE_COUNT, CL_MEM_CONTEXT, CL_MEM_ASSOCIATED_MEMOBJECT};
    cl_int want, got;
    cl_mem real = clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, region, &want);
    cl_mem view = clmCreateView(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, region, &got);
    EXPECT(got, want);
    EXPECT(view != NULL, real != NULL);
    if (!view)
        return;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        compare_query(real, view, names[i]);
    compare_access(real, view);
    EXPECT(clmCreateView(view, 0, CL_BUFFER_CREATE_TYPE_REGION, region, &got), NULL);
    EXPECT(got, CL_INVALID_MEM_OBJECT);
    EXPECT(clmCreateView(real, 0, CL_BUFFER_CREATE_TYPE_REGION, region, &got), NULL);
    EXPECT(got, CL_INVALID_MEM_OBJECT);
    OK(clReleaseMemObject(real));
    OK(clmReleaseMemObject(view));
}

static void test_creation(void)
{
    static const cl_mem_flags flags[] = {CL_MEM_READ_WRITE,
                                         CL_MEM_READ_ONLY,
                                         CL_MEM_WRITE_ONLY,
                                         CL_MEM_READ_WRITE | CL_MEM_HOST_READ_ONLY,
                                         CL_MEM_READ_WRITE | CL_MEM_HOST_WRITE_ONLY,
                                         CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS};
    static const cl_buffer_region regions[] = {{ALIGNED, SIZE}, {0, BYTES}, {ALIGNED, BYTES}, {ALIGNED, 0}, {BYTES, 1}};
    for (size_t p = 0; p < sizeof flags / sizeof *flags; p++) {
        cl_mem parent = counting_buffer(&device, flags[p]);
        for (size_t f = 0; f < sizeof flags / sizeof *flags; f++)
            compare_creation(parent, flags[f], &regions[0]);
        for (size_t r = 0; r < sizeof regions / sizeof *regions; r++)
            compare_creation(parent, 0, &regions[r]);
        compare_creation(parent, CL_MEM_USE_HOST_PTR, &regions[0]);
        compare_creation(parent, 0, NULL);
        OK(clReleaseMemObject(parent));
    }
    compare_creation(NULL, 0, &regions[0]);
}

static struct subject open_subject(size_t origin, int real)
{
    unsigned char bytes[BYTES];
    for (size_t i = 0; i < BYTES; i++)
        bytes[i] = (unsigned char)((i - origin) * 7);
    cl_buffer_region first = {origin, SIZE}, second = {origin + SIZE, SIZE};
    struct subject made = {clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, BYTES, bytes, NULL), NULL, NULL,
                           origin};
    made.part = (real ? clCreateSubBuffer : clmCreateView)(made.parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &first, NULL);
    made.next = (real ? clCreateSubBuffer : clmCreateView)(made.parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &second, NULL);
    EXPECT(made.part && made.next, 1);
    return made;
}

static cl_int add_through_map(cl_mem part, size_t offset, size_t size, unsigned char *host)
{
    cl_int status;
    unsigned char *mapped = clmEnqueueMapBuffer(device.queue, part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, offset, size,
                                                0, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        return status;
    for (size_t i = 0; i < size; i++)
        host[i] = mapped[i]++;
    return clmEnqueueUnmapMemObject(device.queue, part, mapped, 0, NULL, NULL);
}

/* One command, chosen by the seed and often out of range. Twins hand real sub-buffers straight to the driver. */
static cl_int run_command(const struct subject *on, unsigned seed, unsigned char *host)
{
    cl_command_queue queue = device.queue;
    size_t offset = draw(&seed, 50) * 16, size = (1 + draw(&seed, 30)) * 16, row = 32 + draw(&seed, 3) * 16;
    size_t origin[3] = {draw(&seed, 16), draw(&seed, 4), draw(&seed, 2)}, corner[3] = {0, 0, 0};
    size_t region[3] = {1 + draw(&seed, 16), 1 + draw(&seed, 4), 1 + draw(&seed, 3)};
    switch (draw(&seed, 7)) {
    case 0:
        return clmEnqueueReadBuffer(queue, on->part, CL_TRUE, offset, size, host, 0, NULL, NULL);
    case 1:
        return clmEnqueueWriteBuffer(queue, on->part, CL_TRUE, offset, size, host, 0, NULL, NULL);
    case 2:
        /* Always in range, as PoCL checks a copy against the parent alone. */
        return clmEnqueueCopyBuffer(queue, on->part, on->next, offset / 2, draw(&seed, 500), size, 0, NULL, NULL);
    case 3:
        return clmEnqueueFillBuffer(queue, on->part, host, (size_t)1 << draw(&seed, 6), offset, size, 0, NULL, NULL);
    case 4:
        return add_through_map(on->part, offset, size, host);
    case 5:
        return clmEnqueueReadBufferRect(queue, on->next, CL_TRUE, origin, corner, region, row, row * 8, 0, 0, host, 0,
                                        NULL, NULL);
    default:
        return clmEnqueueWriteBufferRect(queue, on->next, CL_TRUE, origin, corner, region, row, row * 8, 0, 0, host, 0,
                                         NULL, NULL);
    }
}

/* Reads both parts and a margin on each side, and releases them. */
static void close_subject(const struct subject *subject, unsigned char *bytes)
{
    OK(clEnqueueReadBuffer(device.queue, subject->parent, CL_TRUE, subject->origin - SIZE, 4 * (size_t)SIZE, bytes, 0,
                           NULL, NULL));
    OK(clReleaseMemObject(subject->parent));
    OK(clmReleaseMemObject(subject->part));
    OK(clmReleaseMemObject(subject->next));
}

static void test_commands(size_t origin)
{
    struct subject real = open_subject(ALIGNED, 1), view = open_subject(origin, 0);
    unsigned char want[4 * SIZE], got[4 * SIZE];
    unsigned refused = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < SIZE; i++)
            want[i] = got[i] = (unsigned char)(i + round);
        cl_int status = run_command(&real, round * 2654435761u, want);
        EXPECT(run_command(&view, round * 2654435761u, got), status);
        EXPECT(memcmp(got, want, SIZE), 0);
        refused += status != CL_SUCCESS;
    }
    EXPECT(refused > ROUNDS / 10 && refused < ROUNDS / 2, 1);
    close_subject(&real, want);
    close_subject(&view, got);
    EXPECT(memcmp(got, want, sizeof got), 0);
}

int main(void)
{
    device = open_fixture(1);
    test_creation();
    test_commands(ALIGNED);
    test_commands(ALIGNED + 1);
    test_commands(ALIGNED + 524);
    close_fixture(&device);
    return 0;
}
