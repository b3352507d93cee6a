/* Failed commands, leaks and crashes; and what the shim must leave as it is. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

SCENARIO(gate_fails)
{
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    CHECK(SET_BUFFER(rig->plain, rig->values));
    CHECK(LAUNCH(rig->other, rig->plain));
    CHECK(clFinish(rig->other));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 1, &gate, NULL)); /* flags gate_fails */
    CHECK(clSetUserEventStatus(gate, rig->faulty ? -42 : CL_COMPLETE));
    if (rig->faulty)
        _Exit(EXIT_SUCCESS); /* drivers differ in what is left of the queue */
    clReleaseEvent(gate);
}

/* The second of three launches faults: on the stub driver for its size, on a GPU for its address. */
SCENARIO(kernel_faults)
{
    cl_kernel kernel = kernel_named(rig, "renamed");
    CHECK(SET_BUFFER(kernel, rig->values));
    CHECK(SET_OFFSET(kernel, 4));
    CHECK(LAUNCH(rig->queue, kernel)); /* flags first_suspect */
    CHECK(SET_OFFSET(kernel, strcmp(rig->variant, "wild") ? 8 : 1ull << 44));
    LAUNCH_AFTER(rig->queue, kernel, 13, 0, NULL, NULL); /* flags very_culprit */
    LAUNCH(rig->queue, kernel);
    EXPECT(clFinish(rig->queue) != CL_SUCCESS);
    _Exit(EXIT_SUCCESS);
}

SCENARIO(events_kept)
{
    CHECK(SET_BUFFER(rig->plain, rig->values));
    for (int i = 0; i < 3; i++) {
        cl_event done;
        CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 0, NULL, &done)); /* flags events_kept */
        if (!rig->faulty)
            CHECK(clReleaseEvent(done));
    }
}

static cl_mem kept_to_the_end;

__attribute__((destructor)) static void release_at_exit(void)
{
    if (kept_to_the_end)
        clReleaseMemObject(kept_to_the_end);
}

SCENARIO(buffer_kept)
{
    cl_mem buffer = clCreateBuffer(rig->context, 0, BYTES, NULL, NULL); /* flags buffer_kept */
    kept_to_the_end = rig->faulty ? NULL : buffer;
}

SCENARIO(crash_after_fault)
{
    CHECK(SET_BUFFER(rig->tile, rig->values));
    for (int i = 0; i < 3; i++)
        LAUNCH(rig->queue, rig->tile);
    abort();
}

/* The child inherits the parent's objects, and has not leaked them. */
SCENARIO(child_exits)
{
    (void)rig;
    pid_t child = fork();
    if (child == 0)
        exit(EXIT_SUCCESS);
    EXPECT(waitpid(child, NULL, 0) == child);
}

#define PRINT_COUNT(query, handle, name)                        \
    do {                                                        \
        cl_uint count;                                          \
        CHECK(query(handle, name, sizeof count, &count, NULL)); \
        printf("%s %u\n", #name, count);                        \
    } while (0)

/* Prints what a program can see of its objects while a launch is held in flight. */
SCENARIO(observations)
{
    char options[256];
    cl_int results[2];
    cl_command_queue_properties properties;
    cl_event gate = clCreateUserEvent(rig->context, NULL), done;
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(SET_OFFSET(rig->tile, sizeof(cl_int)));
    CHECK(LAUNCH_AFTER(rig->queue, rig->tile, TILE, 1, &gate, &done));
    PRINT_COUNT(clGetMemObjectInfo, rig->values, CL_MEM_REFERENCE_COUNT);
    PRINT_COUNT(clGetKernelInfo, rig->tile, CL_KERNEL_REFERENCE_COUNT);
    PRINT_COUNT(clGetEventInfo, gate, CL_EVENT_REFERENCE_COUNT);
    PRINT_COUNT(clGetEventInfo, done, CL_EVENT_REFERENCE_COUNT);
    PRINT_COUNT(clGetCommandQueueInfo, rig->queue, CL_QUEUE_REFERENCE_COUNT);
    PRINT_COUNT(clGetContextInfo, rig->context, CL_CONTEXT_REFERENCE_COUNT);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clEnqueueReadBuffer(rig->queue, rig->values, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
    CHECK(clGetProgramBuildInfo(rig->program, rig->device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL));
    CHECK(clGetCommandQueueInfo(rig->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    printf("results %d %d, options %.*s, properties %u\n", results[0], results[1], (int)strcspn(options, " "), options,
           (unsigned)properties);
    clReleaseEvent(gate);
    clReleaseEvent(done);
}

static long resident_kilobytes(void)
{
    char line[256];
    long kilobytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, "VmRSS:", strlen("VmRSS:")))
            kilobytes = strtol(line + strlen("VmRSS:"), NULL, 10);
    if (status)
        fclose(status);
    EXPECT(kilobytes > 0);
    return kilobytes;
}

/* Each launch has a buffer of its own and waits for the last one's event. The host never waits. */
SCENARIO(million_launches)
{
    cl_event last = NULL, next;
    for (int i = 1; i <= 1000000; i++) {
        cl_mem buffer = i % 64 ? rig->values : new_buffer(rig, CL_MEM_READ_WRITE, NULL);
        CHECK(SET_BUFFER(rig->tile, buffer));
        CHECK(SET_OFFSET(rig->tile, 4));
        CHECK(LAUNCH_AFTER(rig->queue, rig->tile, TILE, last != NULL, last ? &last : NULL, &next));
        if (last)
            clReleaseEvent(last);
        if (buffer != rig->values)
            clReleaseMemObject(buffer);
        last = next;
        if (i == 100000 || i == 1000000)
            printf("%ld\n", resident_kilobytes());
    }
    clReleaseEvent(last);
}
