/* Launches on slices at misaligned origins. Each scenario checks itself, and runs under --emulate. */
#include "slices.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { CHAIN = 10, THREADS = 4, ROUNDS = 100 };

#define SLICE_HERE(parent, origin, size) \
    clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size}, NULL)

/* A new handle for each launch, as a host that slices on demand has. A tile has one launch. */
SCENARIO(chain_and_tile)
{
    for (int i = 0; i < CHAIN; i++) {
        cl_mem slice = SLICE_HERE(rig->values, 4, 2 * TILE_BYTES); /* flags chain */
        cl_event event;
        CHECK(SET_BUFFER(rig->plain, slice));
        CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 0, NULL, &event));
        CHECK(clReleaseMemObject(slice));
        CHECK(clWaitForEvents(1, &event));
        CHECK(clReleaseEvent(event));
    }
    cl_kernel look = kernel_from(rig, "kernel void look(constant int *values) {}");
    cl_mem tile = SLICE_HERE(rig->values, 3 * TILE_BYTES + 4, TILE_BYTES); /* flags tile */
    CHECK(SET_BUFFER(look, tile));
    CHECK(LAUNCH(rig->queue, look));
    expect_added(rig->other, rig->values, 1, TILE, CHAIN);
    CHECK(clReleaseMemObject(tile));
    CHECK(clReleaseKernel(look));
}

/* Two pointers that say const overlap. The variant "read-only" gives the slices that flag. */
SCENARIO(overlapping_inputs)
{
    cl_kernel look = kernel_from(rig, "kernel void look(global const int *a, global const int *b) {}");
    cl_mem_flags flags = strcmp(rig->variant, "read-only") ? 0 : CL_MEM_READ_ONLY;
    cl_mem first = odd_slice(rig->values, flags, 1, TILE), second = odd_slice(rig->values, flags, 2, TILE);
    CHECK(SET_BUFFER(look, first));
    CHECK(clSetKernelArg(look, 1, sizeof second, &second));
    CHECK(LAUNCH(rig->queue, look));
    expect_added(rig->queue, rig->values, 0, 0, 0);
    CHECK(clReleaseMemObject(first) | clReleaseMemObject(second) | clReleaseKernel(look));
}

static void launch_once(Rig *rig, cl_kernel kernel)
{
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE);
    CHECK(SET_BUFFER(kernel, slice));
    CHECK(LAUNCH(rig->queue, kernel));
    expect_added(rig->queue, rig->values, 1, TILE, 1);
    CHECK(clReleaseMemObject(slice));
    CHECK(clReleaseKernel(kernel));
}

/* The variant is the text before the kernel's own, and defines WRITABLE(pointer). */
SCENARIO(const_cast_away)
{
    char text[1024] = "";
    strncat(text, rig->variant, sizeof text / 2);
    strncat(text, "\nkernel void bump(global const int *values) { WRITABLE(values)[get_global_id(0)] += 1; }",
            sizeof text / 2 - 1);
    launch_once(rig, kernel_from(rig, text));
}

static cl_kernel plain_from_binary(const Rig *rig)
{
    size_t size;
    CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_program program =
        clCreateProgramWithBinary(rig->context, 1, &rig->device, &size, (const unsigned char **)&binary, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &rig->device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "plain", NULL);
    CHECK(clReleaseProgram(program));
    free(binary);
    return kernel;
}

SCENARIO(kernel_from_binary)
{
    launch_once(rig, plain_from_binary(rig));
}

/* The parent was set before it had a slice, the slice was released before the launch, and the kernel is a clone. */
SCENARIO(arguments_persist)
{
    cl_kernel second = kernel_named(rig, "plain");
    CHECK(SET_BUFFER(rig->plain, rig->values));
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE - 1);
    CHECK(SET_BUFFER(second, slice));
    cl_kernel clone = clCloneKernel(second, NULL);
    CHECK(clReleaseMemObject(slice));
    CHECK(LAUNCH_AFTER(rig->queue, clone, TILE - 1, 0, NULL, NULL));
    CHECK(LAUNCH(rig->queue, rig->plain));
    CHECK(LAUNCH_AFTER(rig->queue, second, TILE - 1, 0, NULL, NULL));
    CHECK(clEnqueueFillBuffer(rig->queue, rig->values, &(cl_int){0}, sizeof(cl_int), 0, sizeof(cl_int), 0, NULL, NULL));
    expect_added(rig->queue, rig->values, 1, TILE - 1, 3);
    CHECK(clReleaseKernel(clone));
    CHECK(clReleaseKernel(second));
}

SCENARIO(handle_as_number)
{
    cl_kernel kernel = kernel_from(rig, "kernel void keep(global ulong *out, ulong number) { *out = number; }");
    cl_mem slice = odd_slice(rig->values, 0, 2, 2), kept;
    CHECK(SET_BUFFER(kernel, slice));
    CHECK(clSetKernelArg(kernel, 1, sizeof slice, &slice));
    CHECK(clEnqueueTask(rig->queue, kernel, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(rig->queue, slice, CL_TRUE, 0, sizeof kept, &kept, 0, NULL, NULL));
    EXPECT(kept == slice);
    CHECK(clReleaseMemObject(slice));
    CHECK(clReleaseKernel(kernel));
}

/* The faulty one has the second slice overlap the first. */
SCENARIO(two_slices)
{
    cl_kernel kernel = kernel_from(rig, "kernel void both(global int *a, global int *b)"
                                        "{ a[get_global_id(0)]++; b[get_global_id(0)]++; }");
    cl_mem first = odd_slice(rig->values, 0, 1, rig->faulty ? ITEMS - 1 : TILE - 1);
    cl_mem second = odd_slice(rig->values, 0, TILE / 2 + 2 + (rig->faulty ? 0 : TILE), TILE);
    CHECK(SET_BUFFER(kernel, first));
    CHECK(clSetKernelArg(kernel, 1, sizeof second, &second));
    CHECK(LAUNCH_AFTER(rig->queue, kernel, TILE / 2 + 1, 0, NULL, NULL)); /* flags two_slices */
    if (rig->faulty)
        expect_added(rig->queue, rig->values, 1, TILE + 2, 1);
    CHECK(clReleaseMemObject(first));
    CHECK(clReleaseMemObject(second));
    CHECK(clReleaseKernel(kernel));
}

static cl_ulong duration_of(cl_event event)
{
    cl_ulong start, end;
    cl_command_type type;
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    EXPECT(type == CL_COMMAND_TASK || type == CL_COMMAND_NDRANGE_KERNEL);
    return end - start;
}

static cl_ulong duration_in_callback;
static sem_t called_back;

static void CL_CALLBACK take_duration(cl_event event, cl_int status, void *unused)
{
    (void)unused;
    CHECK(status);
    duration_in_callback = duration_of(event);
    sem_post(&called_back);
}

/* The kernel takes milliseconds, and no copy of its one integer could. The gate makes a merge follow it. */
SCENARIO(profiled_launch)
{
    cl_command_queue queue = clCreateCommandQueue(rig->context, rig->device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_kernel kernel = kernel_from(rig, "kernel void slow(global uint *a)"
                                        "{ uint x = *a; for (int i = 0; i < 5000000; i++) x = x * x + 1; *a = x; }");
    cl_mem slice = odd_slice(rig->values, 0, 1, 1);
    cl_event gate = clCreateUserEvent(rig->context, NULL), event;
    sem_init(&called_back, 0, 0);
    CHECK(SET_BUFFER(kernel, slice));
    CHECK(clEnqueueTask(queue, kernel, 1, &gate, &event));
    CHECK(clSetEventCallback(event, CL_COMPLETE, take_duration, NULL));
    CHECK(clReleaseEvent(event));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, &event));
    CHECK(clFinish(queue));
    sem_wait(&called_back);
    EXPECT(duration_in_callback > 2000000 && duration_of(event) > 2000000);
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseEvent(gate));
    CHECK(clReleaseMemObject(slice));
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseCommandQueue(queue));
}

/* The gate makes a merge follow each launch. Slices end at every place in a word, and about a work-group's end.
 * The variant "write-only" gives the parent that flag. */
SCENARIO(merges_keep_their_bounds)
{
    enum { SIZE = 3 * BYTES };
    static const size_t sizes[] = {1, 2, 3, 4, 7, BYTES - 1, BYTES, BYTES + 1, 2 * BYTES + 6};
    static cl_uchar expected[SIZE], bytes[SIZE];
    bool adds = strcmp(rig->variant, "write-only") != 0;
    cl_kernel mark = kernel_from(rig, adds ? "kernel void mark(global uchar *a, uchar x) { a[get_global_id(0)] += x; }"
                                           : "kernel void mark(global uchar *a, uchar x) { a[get_global_id(0)] = x; }");
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    cl_mem_flags flags = adds ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY;
    cl_mem parent = clCreateBuffer(rig->context, flags | CL_MEM_COPY_HOST_PTR, SIZE, expected, NULL);
    for (size_t i = sizeof sizes / sizeof *sizes; i--;) {
        cl_mem slice = SLICE_HERE(parent, 1 + i, sizes[i]);
        CHECK(SET_BUFFER(mark, slice));
        CHECK(clSetKernelArg(mark, 1, 1, &(cl_uchar){(cl_uchar)(1 + i)}));
        CHECK(clEnqueueNDRangeKernel(rig->queue, mark, 1, NULL, &sizes[i], &(size_t){1}, 0, NULL, NULL));
        CHECK(clReleaseMemObject(slice));
        for (cl_uchar *byte = expected + 1 + i; byte < expected + 1 + i + sizes[i]; byte++)
            *byte = (cl_uchar)((adds ? *byte : 0) + 1 + i);
    }
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clEnqueueReadBuffer(rig->queue, parent, CL_TRUE, 0, SIZE, bytes, 0, NULL, NULL));
    EXPECT(!memcmp(bytes, expected, SIZE));
    CHECK(clReleaseEvent(gate) | clReleaseMemObject(parent) | clReleaseKernel(mark));
}

/* A launch that is cancelled writes nothing, and its event says so. */
SCENARIO(cancelled_launch)
{
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE);
    cl_event gate = clCreateUserEvent(rig->context, NULL), event;
    cl_int status;
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 1, &gate, &event));
    CHECK(clSetUserEventStatus(gate, -1));
    clWaitForEvents(1, &event);
    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    EXPECT(status < 0);
    expect_added(rig->other, rig->values, 0, 0, 0);
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseEvent(gate));
    CHECK(clReleaseMemObject(slice));
}

static void CL_CALLBACK bump_natively(void *block)
{
    cl_int *values = *(cl_int **)block;
    for (int i = 0; i < TILE; i++)
        values[i]++;
}

SCENARIO(native_kernel)
{
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE), block = slice;
    const void *place = &block;
    CHECK(clEnqueueNativeKernel(rig->queue, bump_natively, &block, sizeof block, 1, &slice, &place, 0, NULL, NULL));
    CHECK(clEnqueueMigrateMemObjects(rig->queue, 1, &slice, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    expect_added(rig->queue, rig->values, 1, TILE, 1);
    CHECK(clReleaseMemObject(slice));
}

/* On one in-order queue launches take turns, whether they go through a slice or an offset. */
static void *bump_in_turn(void *data)
{
    const Rig *rig = data;
    cl_kernel plain = kernel_named(rig, "plain"), tile = kernel_named(rig, "tile");
    CHECK(SET_BUFFER(tile, rig->values));
    CHECK(SET_OFFSET(tile, sizeof(cl_int)));
    for (int round = 0; round < ROUNDS; round++) {
        cl_mem slice = odd_slice(rig->values, 0, 1, TILE + (size_t)round % 2);
        cl_event gate = round % 10 ? NULL : clCreateUserEvent(rig->context, NULL);
        CHECK(SET_BUFFER(plain, slice));
        CHECK(LAUNCH(rig->queue, plain));
        CHECK(LAUNCH(rig->queue, tile));
        CHECK(gate ? clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate) : CL_SUCCESS);
        CHECK(clReleaseMemObject(slice));
    }
    CHECK(clReleaseKernel(plain) | clReleaseKernel(tile));
    return NULL;
}

SCENARIO(threads_on_slices)
{
    pthread_t workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&workers[i], NULL, bump_in_turn, rig));
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(workers[i], NULL));
    expect_added(rig->queue, rig->values, 1, TILE, 2 * THREADS * ROUNDS);
}

static cl_mem image_of(const Rig *rig, cl_mem slice)
{
    const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = TILE / 4, .buffer = slice};
    cl_int status;
    cl_mem image = clCreateImage(rig->context, 0, &format, &shape, NULL, &status);
    CHECK(status);
    return image;
}

/* Writes through the slice, a kernel's image, an image transfer and an image map each see those before. */
SCENARIO(image_of_slice)
{
    cl_kernel kernel = kernel_from(rig, "kernel void bump(global int4 *out, read_only image1d_buffer_t in)"
                                        "{ out[get_global_id(0)] = read_imagei(in, (int)get_global_id(0)) + 1; }");
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE), image = image_of(rig, slice), storage;
    const size_t corner[3] = {0}, region[3] = {TILE / 4, 1, 1};
    cl_int pixels[TILE], status;
    size_t pitch;
    CHECK(clGetImageInfo(image, CL_IMAGE_BUFFER, sizeof storage, &storage, NULL));
    EXPECT(storage == slice);
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH(rig->queue, rig->plain));
    CHECK(SET_BUFFER(kernel, slice));
    CHECK(clSetKernelArg(kernel, 1, sizeof image, &image));
    CHECK(LAUNCH_AFTER(rig->queue, kernel, TILE / 4, 0, NULL, NULL));
    CHECK(clReleaseMemObject(slice));
    CHECK(clEnqueueReadImage(rig->queue, image, CL_TRUE, corner, region, 0, 0, pixels, 0, NULL, NULL));
    for (int i = 0; i < TILE; i++)
        pixels[i]++;
    CHECK(clEnqueueWriteImage(rig->queue, image, CL_TRUE, corner, region, 0, 0, pixels, 0, NULL, NULL));
    cl_int *mapped = clEnqueueMapImage(rig->queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, corner, region, &pitch,
                                       NULL, 0, NULL, NULL, &status);
    CHECK(status);
    for (int i = 0; i < TILE; i++)
        mapped[i]++;
    CHECK(clEnqueueUnmapMemObject(rig->queue, image, mapped, 0, NULL, NULL));
    expect_added(rig->queue, rig->values, 1, TILE, 4);
    CHECK(clReleaseMemObject(image));
    CHECK(clReleaseKernel(kernel));
}

/* A slice goes into an image of its own, and from there into an image of another slice and on to a third. */
SCENARIO(slices_through_images)
{
    const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = TILE / 4};
    const size_t corner[3] = {0}, region[3] = {TILE / 4, 1, 1}, pixel[3] = {1, 1, 1};
    cl_mem own = clCreateImage(rig->context, 0, &format, &shape, NULL, NULL), slices[3];
    cl_int values[ITEMS], color[4] = {1, 2, 3, -4};
    for (size_t i = 0; i < 3; i++)
        slices[i] = odd_slice(rig->values, 0, 1 + i * TILE, TILE);
    cl_mem image = image_of(rig, slices[1]);
    CHECK(clEnqueueCopyBufferToImage(rig->queue, slices[0], own, 0, corner, region, 0, NULL, NULL));
    CHECK(clEnqueueCopyImageToBuffer(rig->queue, own, slices[1], corner, region, 0, 0, NULL, NULL));
    if (!strcmp(rig->variant, "all")) { /* PoCL 3.1 crashes on these, for any image of a buffer */
        CHECK(clEnqueueFillImage(rig->queue, image, color, corner, pixel, 0, NULL, NULL));
        CHECK(clEnqueueCopyImageToBuffer(rig->queue, image, slices[2], corner, region, 0, 0, NULL, NULL));
    } else {
        CHECK(clEnqueueWriteImage(rig->queue, image, CL_TRUE, corner, pixel, 0, 0, color, 0, NULL, NULL));
        CHECK(clEnqueueCopyBuffer(rig->queue, slices[1], slices[2], 0, 0, TILE_BYTES, 0, NULL, NULL));
    }
    CHECK(clEnqueueReadBuffer(rig->queue, rig->values, CL_TRUE, 0, BYTES, values, 0, NULL, NULL));
    for (int i = TILE; i < 3 * TILE; i++)
        EXPECT(values[1 + i] == (i % TILE == 3 ? -4 : 1 + i % TILE));
    CHECK(clReleaseMemObject(image) | clReleaseMemObject(own));
    for (size_t i = 0; i < 3; i++)
        CHECK(clReleaseMemObject(slices[i]));
}

typedef struct {
    const Rig *rig;
    cl_event launched;
} Sequel;

static void CL_CALLBACK launch_again(cl_event event, cl_int status, void *data)
{
    (void)event;
    Sequel *sequel = data;
    CHECK(status);
    CHECK(LAUNCH_AFTER(sequel->rig->other, sequel->rig->plain, TILE, 0, NULL, &sequel->launched));
    CHECK(clFlush(sequel->rig->other));
    sem_post(&called_back);
}

/* Nothing but the callback orders the second launch, on another queue, after the first. */
SCENARIO(launch_from_callback)
{
    Sequel sequel = {.rig = rig};
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE);
    cl_event event;
    sem_init(&called_back, 0, 0);
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 0, NULL, &event));
    CHECK(clSetEventCallback(event, CL_COMPLETE, launch_again, &sequel));
    CHECK(clFlush(rig->queue));
    sem_wait(&called_back);
    CHECK(clWaitForEvents(1, &sequel.launched));
    expect_added(rig->queue, rig->values, 1, TILE, 2);
    CHECK(clReleaseEvent(event) | clReleaseEvent(sequel.launched) | clReleaseMemObject(slice));
}

/* Where the device shares the host's memory, programs read it with no command once the launch has ended. */
SCENARIO(host_sees_writes)
{
    static _Alignas(4096) cl_int host[ITEMS];
    cl_mem parent = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, BYTES, host, NULL);
    cl_mem slice = odd_slice(parent, 0, 1, TILE);
    cl_event event;
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 0, NULL, &event));
    CHECK(clWaitForEvents(1, &event));
    EXPECT(host[0] == 0 && host[1] == 1 && host[TILE] == 1 && host[TILE + 1] == 0);
    CHECK(clReleaseEvent(event) | clReleaseMemObject(slice) | clReleaseMemObject(parent));
}

static long peak_kilobytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* 200 slices to the end of 4 MB are 800 MB. None is waited for, on either kind of queue. */
SCENARIO(copies_are_bounded)
{
    enum { COUNT = 1 << 20, SLICES = 100 };
    cl_command_queue queues[] = {rig->queue, unordered_queue(rig)};
    cl_mem parent = clCreateBuffer(rig->context, CL_MEM_READ_WRITE, COUNT * sizeof(cl_int), NULL, NULL);
    long before = 0;
    for (size_t round = 0; round < 4; round++) {
        before = round == 2 ? peak_kilobytes() : before; /* the first two compile the kernels */
        for (size_t i = 0; i < (round < 2 ? 1 : SLICES); i++) {
            cl_mem slice = odd_slice(parent, 0, 1 + i * TILE, COUNT - 1 - i * TILE);
            CHECK(SET_BUFFER(rig->plain, slice));
            CHECK(LAUNCH(queues[round % 2], rig->plain));
            CHECK(clReleaseMemObject(slice));
        }
        CHECK(clFinish(queues[round % 2]));
    }
    EXPECT(peak_kilobytes() - before < 100000);
    CHECK(clReleaseMemObject(parent) | clReleaseCommandQueue(queues[1]));
}
