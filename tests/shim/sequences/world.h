/* Random sequences of commands on overlapping slices, compared with a model in host memory.
 *
 * Each command is ordered only after those that touch the very bytes which it does. So commands on slices that
 * overlap run at once, and any write-back that is too wide or too late shows. */
#ifndef WORLD_H
#define WORLD_H

#include <CL/cl.h>
#include <stdbool.h>

enum { PARENTS = 2, PARENT_SIZE = 4096, PIECES = 8, QUEUES = 3, STEPS = 120, LONGEST = 64 };
enum { MOST_RECORDS = 2 * STEPS };

typedef enum { BUMP, MIX, BOTH, TWICE, WIDE, TABLE, KERNELS } KernelName;

/* A parent, or a sub-buffer of one. */
typedef struct {
    cl_mem handle;
    int parent;
    size_t origin, size;
} Piece;

/* Bytes of a piece that a command really touches. */
typedef struct {
    const Piece *piece;
    size_t offset, size;
    bool writes;
} Stretch;

/* A command that may not have ended. */
typedef struct {
    int queue; /* -1 once it has been released */
    cl_event event;
    bool gated;
    struct {
        int parent;
        size_t start, end;
        bool writes;
    } bytes[2];
} Sent;

typedef struct {
    unsigned seed;
    unsigned long long random;
    size_t alignment;
    bool cautious;
    cl_context context;
    cl_uint device_count;
    const cl_device_id *devices;
    cl_kernel kernels[KERNELS];

    int queue_count;
    cl_command_queue queues[QUEUES];
    bool in_order[QUEUES], queue_gated[QUEUES];
    bool uses_gates;
    cl_event gate;

    Piece pieces[PARENTS + PIECES];
    unsigned char model[PARENTS][PARENT_SIZE];
    Sent sent[MOST_RECORDS];
    int sent_count;

    /* The host's side of each step's transfer, and what it must hold at the end. */
    int step;
    unsigned char host[STEPS][LONGEST], expected[STEPS][LONGEST];
} World;

/* A command's place: its queue, wait list and event. */
typedef struct {
    cl_command_queue queue;
    cl_uint waits;
    const cl_event *wait_list;
    cl_event *event;
    cl_event events[MOST_RECORDS + 1];
} Slot;

#define ORDER(slot) (slot).waits, (slot).wait_list, (slot).event

/* Exits with status 3 and the seed, unless the status is CL_SUCCESS. */
void require(const World *world, cl_int status, const char *what);
#define REQUIRE(status) require(world, status, #status)

/* From 0 to below the limit. */
size_t pick(World *world, size_t limit);

/* Chooses a queue, and some way to order the command after those that it conflicts with. Start with a cleared
 * slot, and release its waits at the end. */
void place_command(World *world, Slot *slot, Stretch first, Stretch second, bool blocking);
void release_waits(const World *world, Slot *slot);

void open_gate(World *world);
void finish_queue(World *world, int queue);
void finish_all(World *world);

void make_piece(World *world, Piece *piece);
void make_queue(World *world, int queue);
void replace_queue(World *world, int queue);

/* Enqueues one random command, and does the same to the model. */
void take_step(World *world);

#endif
