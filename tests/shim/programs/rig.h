/* What every scenario starts with. `shim-scenarios NAME faulty` runs a scenario with its fault, and
 * `shim-scenarios NAME fixed` runs its corrected twin. The comment "flags NAME" marks the line that
 * the finding must name. */
#ifndef RIG_H
#define RIG_H

#include <CL/cl.h>
#include <stdbool.h>

enum { ITEMS = 1024, BYTES = ITEMS * sizeof(cl_int), TILE = 128, TILE_BYTES = TILE * sizeof(cl_int) };

typedef struct {
    bool faulty;
    const char *variant; /* the second argument, as given */
    cl_device_id device;
    cl_context context;
    cl_command_queue queue, other; /* both in order */
    cl_program program;
    cl_kernel tile;  /* (int *values_raw, ulong values_offset): adds one */
    cl_kernel plain; /* (int *values): adds one */
    cl_mem values;   /* ITEMS integers, each its own index */
} Rig;

void scenario_add(const char *name, void (*run)(Rig *));

#define SCENARIO(name)                                        \
    static void name(Rig *rig);                               \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        scenario_add(#name, name);                            \
    }                                                         \
    static void name(Rig *rig)

/* Exits with status 3 unless the status is CL_SUCCESS, or the condition holds. */
void check_status(cl_int status, const char *file, int line);
#define CHECK(status) check_status(status, __FILE__, __LINE__)
#define EXPECT(condition) CHECK(!(condition))

/* Macros, so that a finding names the scenario's line. */
#define SET_BUFFER(kernel, buffer) clSetKernelArg(kernel, 0, sizeof(cl_mem), &(buffer))
#define SET_OFFSET(kernel, offset) clSetKernelArg(kernel, 1, sizeof(cl_ulong), &(cl_ulong){offset})
#define LAUNCH_AFTER(queue, kernel, items, waits, wait_list, event) \
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){items}, NULL, waits, wait_list, event)
#define LAUNCH(queue, kernel) LAUNCH_AFTER(queue, kernel, TILE, 0, NULL, NULL)

/* Each exits on failure. */
cl_kernel kernel_named(const Rig *rig, const char *name);
cl_mem new_buffer(const Rig *rig, cl_mem_flags flags, void *host);
cl_mem new_slice(cl_mem parent, size_t origin);
cl_int *map_tile(cl_command_queue queue, cl_mem buffer, cl_map_flags flags);
cl_command_queue unordered_queue(const Rig *rig);

#endif
