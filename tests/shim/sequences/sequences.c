/* shim-sequences FIRST COUNT [cautious]: runs the sequences of that many seeds on all devices of the first platform.
 * It needs the emulation. A cautious run leaves out what NVIDIA's driver does not survive by itself: aligned
 * sub-buffers that overlap, and a wait for other commands while a user event is unset. */
#include "world.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_DEVICES = 2, EXIT_CHECK = 3, PATIENCE = 60, SHARE = PARENT_SIZE / PIECES };

static const char *const kernel_names[KERNELS] = {"bump", "mix_in", "both", "twice", "wide", "table"};
static const char *text =
    "#define I get_global_id(0)\n"
    "kernel void bump(global uchar *a, uint i) { a[i + I] = a[i + I] * 3 + 1; }\n"
    "kernel void mix_in(global const uchar *a, uint i, global uchar *b, uint j) { b[j + I] += a[i + I]; }\n"
    "kernel void table(constant uchar *a, uint i, global uchar *b, uint j) { b[j + I] += a[i + I]; }\n"
    "kernel void both(global uchar *a, uint i, global uchar *b, uint j) { b[j + I] += a[i + I]++; }\n"
    "kernel void twice(global volatile uchar *a, uint i, global volatile uchar *b, uint j)\n"
    "{ a[i + I] += 1; b[j + I] *= 5; }\n"
    "kernel void wide(global uint4 *a, uint i) { a[i / 16 + I] ^= (size_t)a % 16 ? 0u : 0x5A5A5A5Au; }\n";

static atomic_int living;

/* The drivers leak. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

void require(const World *world, cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "seed %u, step %d: %d from %s\n", world->seed, world->step, status, what);
    _Exit(EXIT_CHECK);
}

static const World *running;

static void give_up(union sigval unused)
{
    (void)unused;
    require(running, 1, "a wait that does not end");
}

size_t pick(World *world, size_t limit)
{
    world->random = world->random * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(world->random >> 33) % limit;
}

static void CL_CALLBACK note_death(cl_mem handle, void *unused)
{
    (void)handle;
    (void)unused;
    living--;
}

static void watch(const World *world, cl_mem handle)
{
    living++;
    REQUIRE(clSetMemObjectDestructorCallback(handle, note_death, NULL));
}

/* Half run to the parent's end. Some are aligned, and some are misaligned by the same amount. */
void make_piece(World *world, Piece *piece)
{
    size_t kind = pick(world, 6), origin = pick(world, 3) * world->alignment % (PARENT_SIZE / 2);
    origin += kind == 0 ? 0 : kind < 3 ? 4 : 1 + pick(world, 300);
    size_t room = PARENT_SIZE - origin;
    cl_buffer_region region = {origin, pick(world, 2) ? room : LONGEST + pick(world, 400)};
    if (world->cautious && origin % world->alignment == 0)
        region = (cl_buffer_region){(size_t)(piece - world->pieces - PARENTS) * SHARE, SHARE - 1};
    cl_int status;
    *piece = (Piece){.parent = !pick(world, 4), .origin = region.origin, .size = region.size};
    piece->handle =
        clCreateSubBuffer(world->pieces[piece->parent].handle, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    REQUIRE(status);
    if (pick(world, 2))
        watch(world, piece->handle);
}

void make_queue(World *world, int queue)
{
    cl_int status;
    world->in_order[queue] = pick(world, 4);
    world->queues[queue] =
        clCreateCommandQueue(world->context, world->devices[(cl_uint)queue % world->device_count],
                             world->in_order[queue] ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    REQUIRE(status);
}

static void make_parent(World *world, int parent)
{
    static _Alignas(4096) unsigned char host[PARENTS][PARENT_SIZE];
    cl_int status;
    for (size_t i = 0; i < PARENT_SIZE; i++)
        host[parent][i] = world->model[parent][i] = (unsigned char)pick(world, 256);
    cl_mem handle = clCreateBuffer(world->context, pick(world, 6) ? CL_MEM_COPY_HOST_PTR : CL_MEM_USE_HOST_PTR,
                                   PARENT_SIZE, host[parent], &status);
    REQUIRE(status);
    world->pieces[parent] = (Piece){handle, parent, 0, PARENT_SIZE};
    watch(world, handle);
}

static void compare_with_model(World *world)
{
    unsigned char bytes[PARENT_SIZE];
    finish_all(world);
    for (world->step = 0; world->step < STEPS; world->step++)
        REQUIRE(memcmp(world->host[world->step], world->expected[world->step], LONGEST) != 0);
    for (int i = 0; i < PARENTS; i++) {
        REQUIRE(clEnqueueReadBuffer(world->queues[0], world->pieces[i].handle, CL_TRUE, 0, PARENT_SIZE, bytes, 0, NULL,
                                    NULL));
        REQUIRE(memcmp(bytes, world->model[i], PARENT_SIZE) != 0);
    }
}

/* Drivers let go of objects a moment after their last command. */
static void release_all(World *world)
{
    for (int i = 0; i < PARENTS + PIECES; i++)
        REQUIRE(clReleaseMemObject(world->pieces[i].handle));
    for (int i = 0; i < world->queue_count; i++)
        REQUIRE(clReleaseCommandQueue(world->queues[i]));
    for (int tries = 0; living && tries < 10000; tries++)
        usleep(1000);
    REQUIRE(living);
}

static void run_sequence(World *world, cl_program program)
{
    world->random = world->seed * 0x9E3779B97F4A7C15u;
    world->queue_count = 1 + (int)pick(world, QUEUES);
    world->uses_gates = !pick(world, 3);
    for (int i = 0; i < KERNELS; i++)
        world->kernels[i] = clCreateKernel(program, kernel_names[i], NULL);
    for (int i = 0; i < world->queue_count; i++)
        make_queue(world, i);
    for (int i = 0; i < PARENTS; i++)
        make_parent(world, i);
    for (int i = 0; i < PIECES; i++)
        make_piece(world, &world->pieces[PARENTS + i]);
    for (world->step = 0; world->step < STEPS; world->step++)
        take_step(world);
    compare_with_model(world);
    for (int i = 0; i < KERNELS; i++)
        REQUIRE(clReleaseKernel(world->kernels[i]));
    release_all(world);
}

int main(int argc, char **argv)
{
    static World start, copy;
    World *world = &start;
    cl_platform_id platform;
    static cl_device_id devices[MOST_DEVICES];
    cl_uint bits;
    char name[256];
    REQUIRE(argc < 3);
    REQUIRE(clGetPlatformIDs(1, &platform, NULL));
    REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &world->device_count));
    REQUIRE(clGetDeviceInfo(devices[0], CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
    REQUIRE(clGetDeviceInfo(devices[0], CL_DEVICE_NAME, sizeof name, name, NULL));
    world->device_count = world->device_count < MOST_DEVICES ? world->device_count : MOST_DEVICES;
    world->devices = devices;
    world->alignment = bits / 8;
    world->cautious = argc > 3;
    world->context = clCreateContext(NULL, world->device_count, devices, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(world->context, 1, &text, NULL, NULL);
    REQUIRE(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    /* It keeps the emulation's own kernel from being built again for each seed. */
    cl_command_queue idle = clCreateCommandQueue(world->context, devices[0], 0, NULL);

    running = &copy;
    timer_t timer;
    REQUIRE(timer_create(CLOCK_MONOTONIC,
                         &(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = give_up}, &timer));
    unsigned first = (unsigned)strtoul(argv[1], NULL, 10), count = (unsigned)strtoul(argv[2], NULL, 10);
    for (start.seed = first; start.seed < first + count; start.seed++) {
        timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = PATIENCE}, NULL);
        copy = start;
        run_sequence(&copy, program);
    }
    printf("%u sequences agree with the model, on %u of %s\n", count, world->device_count, name);
    return clReleaseCommandQueue(idle) || clReleaseProgram(program) || clReleaseContext(world->context);
}
