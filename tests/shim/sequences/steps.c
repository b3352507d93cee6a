/* One function for each kind of step. One that finds no room for its bytes does nothing. */
#include "world.h"

#include <string.h>

static const Stretch nothing;

static unsigned char *modelled(World *world, Stretch stretch)
{
    return world->model[stretch.piece->parent] + stretch.piece->origin + stretch.offset;
}

/* The same piece tends to come up again, as it does in a chain of kernels. */
static const Piece *some_piece(World *world)
{
    return &world->pieces[pick(world, 2) ? PARENTS + (size_t)world->step / 8 % PIECES : pick(world, PARENTS + PIECES)];
}

/* Near the start more often than not, where other stretches are. */
static Stretch some_stretch(World *world, size_t size, size_t grain, bool writes)
{
    const Piece *piece = some_piece(world);
    size_t room = piece->size - size + 1;
    return (Stretch){piece, pick(world, pick(world, 3) && room > 200 ? 200 : room) / grain * grain, size, writes};
}

static size_t some_size(World *world)
{
    return 1 + pick(world, LONGEST);
}

static bool overlap(World *world, Stretch a, Stretch b)
{
    return modelled(world, a) < modelled(world, b) + b.size && modelled(world, b) < modelled(world, a) + a.size;
}

static void launch(World *world, Slot *slot, KernelName name, Stretch a, Stretch b, size_t items)
{
    cl_kernel kernel = world->kernels[name];
    place_command(world, slot, a, b, false);
    b = b.piece ? b : a;
    REQUIRE(clSetKernelArg(kernel, 0, sizeof(cl_mem), &a.piece->handle));
    REQUIRE(clSetKernelArg(kernel, 1, sizeof(cl_uint), &(cl_uint){(cl_uint)a.offset}));
    if (name != BUMP && name != WIDE) {
        REQUIRE(clSetKernelArg(kernel, 2, sizeof(cl_mem), &b.piece->handle));
        REQUIRE(clSetKernelArg(kernel, 3, sizeof(cl_uint), &(cl_uint){(cl_uint)b.offset}));
    }
    REQUIRE(clEnqueueNDRangeKernel(slot->queue, kernel, 1, NULL, &items, &(size_t){1}, ORDER(*slot)));
}

static void bump(World *world, Slot *slot)
{
    Stretch a = some_stretch(world, some_size(world), 1, true);
    launch(world, slot, BUMP, a, nothing, a.size);
    for (unsigned char *byte = modelled(world, a); byte < modelled(world, a) + a.size; byte++)
        *byte = (unsigned char)(*byte * 3 + 1);
}

static void wide(World *world, Slot *slot)
{
    Stretch a = some_stretch(world, 16 * (1 + pick(world, LONGEST / 16)), 16, true);
    launch(world, slot, WIDE, a, nothing, a.size / 16);
    for (size_t i = 0; i < a.size; i++)
        modelled(world, a)[i] ^= 0x5A;
}

static void two_pieces(World *world, Slot *slot)
{
    KernelName name = (const KernelName[]){MIX, TABLE, BOTH}[pick(world, 3)];
    Stretch a = some_stretch(world, some_size(world), 1, name == BOTH), b = some_stretch(world, a.size, 1, true);
    if (overlap(world, a, b))
        return;
    launch(world, slot, name, a, b, a.size);
    for (size_t i = 0; i < a.size; i++) {
        modelled(world, b)[i] += modelled(world, a)[i];
        modelled(world, a)[i] += name == BOTH;
    }
}

/* The kernel reads through its second argument what it wrote through its first. */
static void aliased(World *world, Slot *slot)
{
    Stretch a = some_stretch(world, some_size(world), 1, true), b = a;
    const Piece *other = some_piece(world);
    size_t start = a.piece->origin + a.offset;
    if (other->parent == a.piece->parent && other->origin % world->alignment == a.piece->origin % world->alignment &&
        other->origin <= start && start + a.size <= other->origin + other->size && other->origin % world->alignment)
        b = (Stretch){other, start - other->origin, a.size, true};
    launch(world, slot, TWICE, a, b, a.size);
    for (size_t i = 0; i < a.size; i++)
        modelled(world, a)[i] = (unsigned char)((modelled(world, a)[i] + 1) * 5);
}

static unsigned char *fresh_bytes(World *world)
{
    for (size_t i = 0; i < LONGEST; i++)
        world->host[world->step][i] = world->expected[world->step][i] = (unsigned char)pick(world, 256);
    return world->host[world->step];
}

static void transfer(World *world, Slot *slot)
{
    cl_bool blocking = !pick(world, 3);
    Stretch a = some_stretch(world, some_size(world), 1, pick(world, 2));
    unsigned char *host = fresh_bytes(world);
    place_command(world, slot, a, nothing, blocking);
    if (a.writes) {
        memcpy(modelled(world, a), host, a.size);
        REQUIRE(clEnqueueWriteBuffer(slot->queue, a.piece->handle, blocking, a.offset, a.size, host, ORDER(*slot)));
    } else {
        memcpy(world->expected[world->step], modelled(world, a), a.size);
        REQUIRE(clEnqueueReadBuffer(slot->queue, a.piece->handle, blocking, a.offset, a.size, host, ORDER(*slot)));
        REQUIRE(blocking && memcmp(host, modelled(world, a), a.size) != 0);
    }
}

static void fill(World *world, Slot *slot)
{
    size_t grain = (size_t)1 << pick(world, 5);
    Stretch a = some_stretch(world, grain * (1 + pick(world, LONGEST / grain)), grain, true);
    const unsigned char *pattern = fresh_bytes(world);
    place_command(world, slot, a, nothing, false);
    REQUIRE(clEnqueueFillBuffer(slot->queue, a.piece->handle, pattern, grain, a.offset, a.size, ORDER(*slot)));
    for (size_t i = 0; i < a.size; i++)
        modelled(world, a)[i] = pattern[i % grain];
}

static void copy(World *world, Slot *slot)
{
    Stretch a = some_stretch(world, some_size(world), 1, false), b = some_stretch(world, a.size, 1, true);
    if (overlap(world, a, b))
        return;
    place_command(world, slot, a, b, false);
    REQUIRE(
        clEnqueueCopyBuffer(slot->queue, a.piece->handle, b.piece->handle, a.offset, b.offset, a.size, ORDER(*slot)));
    memcpy(modelled(world, b), modelled(world, a), a.size);
}

enum { COLUMNS = 5, ROWS = 4 };
static const size_t rectangle[3] = {COLUMNS, ROWS, 1}, corner[3];

/* The pitch divides the offset, so the rectangle does not wrap in the piece, though it may in the parent. */
static Stretch some_rectangle(World *world, size_t pitch, bool writes)
{
    return some_stretch(world, pitch * ROWS, pitch, writes);
}

/* PoCL 3.1 crashes on a rectangle in a real sub-buffer. */
static bool takes_rectangles(const World *world, Stretch stretch)
{
    return stretch.piece < world->pieces + PARENTS || stretch.piece->origin % world->alignment;
}

static void copy_rows(unsigned char *to, size_t to_pitch, const unsigned char *from, size_t from_pitch)
{
    for (size_t row = 0; row < ROWS; row++)
        memcpy(to + row * to_pitch, from + row * from_pitch, COLUMNS);
}

static void transfer_rectangle(World *world, Slot *slot)
{
    size_t pitch = COLUMNS + pick(world, 8);
    Stretch a = some_rectangle(world, pitch, pick(world, 2));
    const size_t origin[3] = {0, a.offset / pitch, 0};
    unsigned char *host = fresh_bytes(world);
    if (!takes_rectangles(world, a))
        return;
    place_command(world, slot, a, nothing, false);
    if (a.writes) {
        copy_rows(modelled(world, a), pitch, host, COLUMNS);
        REQUIRE(clEnqueueWriteBufferRect(slot->queue, a.piece->handle, CL_FALSE, origin, corner, rectangle, pitch, 0, 0,
                                         0, host, ORDER(*slot)));
    } else {
        copy_rows(world->expected[world->step], COLUMNS, modelled(world, a), pitch);
        REQUIRE(clEnqueueReadBufferRect(slot->queue, a.piece->handle, CL_FALSE, origin, corner, rectangle, pitch, 0, 0,
                                        0, host, ORDER(*slot)));
    }
}

static void copy_rectangle(World *world, Slot *slot)
{
    size_t from_pitch = COLUMNS + pick(world, 3), to_pitch = COLUMNS + pick(world, 3);
    Stretch a = some_rectangle(world, from_pitch, false), b = some_rectangle(world, to_pitch, true);
    const size_t from[3] = {0, a.offset / from_pitch, 0}, to[3] = {0, b.offset / to_pitch, 0};
    if (overlap(world, a, b) || !takes_rectangles(world, a) || !takes_rectangles(world, b) ||
        (a.piece == b.piece && from_pitch != to_pitch))
        return;
    place_command(world, slot, a, b, false);
    REQUIRE(clEnqueueCopyBufferRect(slot->queue, a.piece->handle, b.piece->handle, from, to, rectangle, from_pitch, 0,
                                    to_pitch, 0, ORDER(*slot)));
    copy_rows(modelled(world, b), to_pitch, modelled(world, a), from_pitch);
}

static void map(World *world, Slot *slot)
{
    Stretch a = some_stretch(world, some_size(world), 1, pick(world, 2));
    cl_int status;
    place_command(world, slot, a, nothing, true);
    unsigned char *mapped =
        clEnqueueMapBuffer(slot->queue, a.piece->handle, CL_TRUE, a.writes ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ,
                           a.offset, a.size, ORDER(*slot), &status);
    REQUIRE(status);
    REQUIRE(memcmp(mapped, modelled(world, a), a.size) != 0);
    if (a.writes)
        memcpy(modelled(world, a), memcpy(mapped, fresh_bytes(world), a.size), a.size);
    place_command(world, slot, a, nothing, true); /* so that no later map of these bytes finds this one open */
    REQUIRE(clEnqueueUnmapMemObject(slot->queue, a.piece->handle, mapped, ORDER(*slot)));
}

static void change_objects(World *world, Slot *slot)
{
    (void)slot;
    Piece *piece = &world->pieces[PARENTS + pick(world, PIECES)];
    int queue = (int)pick(world, (size_t)world->queue_count);
    switch (pick(world, 6)) {
    case 0:
        replace_queue(world, queue);
        break;
    case 1:
        finish_queue(world, queue);
        break;
    case 2:
    case 3:
        open_gate(world);
        break;
    default:
        REQUIRE(clReleaseMemObject(piece->handle));
        make_piece(world, piece);
    }
}

void take_step(World *world)
{
    static void (*const steps[])(World *, Slot *) = {
        bump,           bump,    bump,           wide,          wide, two_pieces, two_pieces,
        two_pieces,     aliased, transfer,       transfer,      fill, copy,       transfer_rectangle,
        copy_rectangle, map,     change_objects, change_objects};
    Slot slot = {0};
    steps[pick(world, sizeof steps / sizeof *steps)](world, &slot);
    release_waits(world, &slot);
}
