/* Where each command goes, and what orders it: a queue, an event, a marker, a barrier or the host. */
#include "world.h"

void open_gate(World *world)
{
    if (!world->gate)
        return;
    REQUIRE(clSetUserEventStatus(world->gate, CL_COMPLETE));
    REQUIRE(clReleaseEvent(world->gate));
    world->gate = NULL;
    for (int i = 0; i < world->sent_count; i++)
        world->sent[i].gated = false;
    for (int i = 0; i < QUEUES; i++)
        world->queue_gated[i] = false;
}

static void flush_all(const World *world)
{
    for (int i = 0; i < world->queue_count; i++)
        REQUIRE(clFlush(world->queues[i]));
}

static void prepare_to_block(World *world, bool gated)
{
    if (gated || world->cautious)
        open_gate(world);
    flush_all(world);
}

static void forget(World *world, Sent *sent)
{
    if (sent->event)
        REQUIRE(clReleaseEvent(sent->event));
    *sent = (Sent){.queue = -1};
}

void finish_queue(World *world, int queue)
{
    prepare_to_block(world, world->queue_gated[queue]);
    REQUIRE(clFinish(world->queues[queue]));
    for (int i = 0; i < world->sent_count; i++)
        if (world->sent[i].queue == queue)
            forget(world, &world->sent[i]);
}

static void wait_for(World *world, Sent *sent)
{
    prepare_to_block(world, sent->gated);
    REQUIRE(clWaitForEvents(1, &sent->event));
    forget(world, sent);
}

void finish_all(World *world)
{
    open_gate(world);
    for (int i = 0; i < world->queue_count; i++)
        finish_queue(world, i);
    for (int i = 0; i < world->sent_count; i++)
        if (world->sent[i].event)
            wait_for(world, &world->sent[i]);
}

static void give_event(World *world, Sent *sent)
{
    if (sent->event)
        return;
    REQUIRE(clEnqueueMarkerWithWaitList(world->queues[sent->queue], 0, NULL, &sent->event));
    sent->gated = world->queue_gated[sent->queue];
}

/* Its commands go on without it. */
void replace_queue(World *world, int queue)
{
    prepare_to_block(world, false);
    for (Sent *sent = world->sent; sent < world->sent + world->sent_count; sent++)
        if (sent->queue == queue) {
            give_event(world, sent);
            sent->queue = -1;
        }
    if (world->queue_gated[queue])
        open_gate(world); /* a driver may wait in the release */
    REQUIRE(clReleaseCommandQueue(world->queues[queue]));
    make_queue(world, queue);
}

static bool conflict(const Sent *a, const Sent *b)
{
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (a->bytes[i].parent == b->bytes[j].parent && a->bytes[i].start < b->bytes[j].end &&
                b->bytes[j].start < a->bytes[i].end && (a->bytes[i].writes || b->bytes[j].writes))
                return true;
    return false;
}

static void follow(World *world, Slot *slot, Sent *command, Sent *earlier)
{
    size_t way = pick(world, 8);
    if (way == 0 && earlier->queue >= 0) {
        finish_queue(world, earlier->queue);
        return;
    }
    give_event(world, earlier);
    if (way == 1) {
        wait_for(world, earlier);
        return;
    }
    flush_all(world);
    command->gated |= earlier->gated;
    REQUIRE(clRetainEvent(earlier->event));
    slot->events[slot->waits++] = earlier->event;
}

static void describe(Sent *command, int side, Stretch stretch)
{
    if (!stretch.piece)
        return;
    command->bytes[side].parent = stretch.piece->parent;
    command->bytes[side].start = stretch.piece->origin + stretch.offset;
    command->bytes[side].end = command->bytes[side].start + stretch.size;
    command->bytes[side].writes = stretch.writes;
}

static void add_gate(World *world, Slot *slot, Sent *command)
{
    if (!world->gate)
        world->gate = clCreateUserEvent(world->context, NULL);
    REQUIRE(clRetainEvent(world->gate));
    slot->events[slot->waits++] = world->gate;
    command->gated = true;
}

void place_command(World *world, Slot *slot, Stretch first, Stretch second, bool blocking)
{
    int queue = pick(world, 3) ? world->step / 16 % world->queue_count : (int)pick(world, (size_t)world->queue_count);
    Sent *command = &world->sent[world->sent_count];
    *command = (Sent){.queue = queue};
    describe(command, 0, first);
    describe(command, 1, second);
    release_waits(world, slot);
    slot->queue = world->queues[queue];
    for (Sent *earlier = world->sent; earlier < command; earlier++)
        if (conflict(earlier, command) && (earlier->queue != queue || !world->in_order[queue]))
            follow(world, slot, command, earlier);
    if (world->uses_gates && !blocking && !pick(world, 12))
        add_gate(world, slot, command);
    command->gated = world->gate && (command->gated || (world->in_order[queue] && world->queue_gated[queue]));
    world->queue_gated[queue] |= command->gated;
    world->sent_count++;
    if (blocking)
        prepare_to_block(world, world->queue_gated[queue]); /* PoCL finishes the whole queue */
    slot->wait_list = slot->waits ? slot->events : NULL;
    if (slot->waits && world->in_order[queue] && !pick(world, 4)) {
        REQUIRE(clEnqueueBarrierWithWaitList(slot->queue, slot->waits, slot->wait_list, NULL));
        release_waits(world, slot);
    }
    slot->event = pick(world, 2) ? &command->event : NULL;
}

void release_waits(const World *world, Slot *slot)
{
    while (slot->waits)
        REQUIRE(clReleaseEvent(slot->events[--slot->waits]));
    slot->wait_list = NULL;
}
