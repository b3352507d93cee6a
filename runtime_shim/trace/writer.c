/* The records of each launch go to the file together, so that a crash leaves every finished launch in it. */
#include "trace/writer.h"

#include "trace/format.h"
#include "track/journal.h"
#include "track/state.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK = 4096, GRAIN = 32, PENDING_SIZE = 65536, SHAPES = 1024 };

static int file = -1;
static unsigned char pending[PENDING_SIZE];
static size_t pending_size;
static uint64_t buffer_count, launch_count, shape_count, content_bytes;

/* The latest TRACE_LAUNCH for each of some keys. */
static struct {
    uint64_t key, number;
} shapes[SHAPES];

static void write_through(const void *bytes, size_t size)
{
    if (file < 0) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/trace.%d", settings.folder, journal_number());
        file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    }
    for (size_t done = 0; done < size;) {
        ssize_t written = file < 0 ? -1 : write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            journal_note_trace_error(errno);
            _Exit(2);
        }
        done += written > 0 ? (size_t)written : 0;
    }
}

static void write_pending(void)
{
    write_through(pending, pending_size);
    pending_size = 0;
}

static void write_bytes(const void *bytes, size_t size)
{
    if (size > PENDING_SIZE - pending_size)
        write_pending();
    if (size > PENDING_SIZE) {
        write_through(bytes, size);
        return;
    }
    memcpy(pending + pending_size, bytes, size);
    pending_size += size;
}

static void write_record(TraceKind kind, uint64_t buffer, uint64_t offset, uint64_t size)
{
    TraceRecord record = {kind, buffer, offset, size};
    write_bytes(&record, sizeof record);
}

/* The end of the run of pieces, from `at`, that all differ or that all match. */
static size_t end_of_run(const Memory *root, const unsigned char *contents, size_t at, size_t piece, bool differing)
{
    while (at < root->range.end) {
        size_t size = root->range.end - at < piece ? root->range.end - at : piece;
        if ((memcmp(root->traced.bytes + at, contents + at, size) != 0) != differing)
            break;
        at += size;
    }
    return at;
}

static size_t next_change(const Memory *root, const unsigned char *contents, size_t at)
{
    return end_of_run(root, contents, end_of_run(root, contents, at, BLOCK, false), GRAIN, false);
}

static uint64_t number_of(Memory *root)
{
    if (!root->traced.number) {
        root->traced.number = ++buffer_count;
        write_record(TRACE_BUFFER, root->traced.number, 0, root->range.end);
    }
    return root->traced.number;
}

static void write_contents(Memory *root, const unsigned char *contents)
{
    uint64_t number = number_of(root);
    if (!root->traced.bytes)
        root->traced.bytes = allocate(root->range.end);
    root->traced.by_digest = false;
    for (size_t start, end = 0; (start = next_change(root, contents, end)) < root->range.end;) {
        end = end_of_run(root, contents, start, GRAIN, true);
        memcpy(root->traced.bytes + start, contents + start, end - start);
        write_record(TRACE_PATCH, number, start, end - start);
        write_bytes(contents + start, end - start);
        content_bytes += end - start;
    }
}

/* With no contents, it is that of the root as the trace has it. */
static void write_digest(Memory *root, const unsigned char *contents)
{
    if (contents || !root->traced.by_digest)
        root->traced.digest = digest(0, contents ? contents : root->traced.bytes, root->range.end);
    root->traced.by_digest = true;
    write_record(TRACE_DIGEST, number_of(root), root->traced.digest, 0);
}

/* Once something is left out, all that follows is: contents mean little without those before them. */
static bool budget_allows(uint64_t size)
{
    if (!bytes_fit(content_bytes, size, settings.byte_budget))
        content_bytes = settings.byte_budget;
    return content_bytes < settings.byte_budget;
}

void trace_created(Memory *root, const void *contents)
{
    if (!settings.bytes_from && !budget_allows(root->range.end))
        return;
    write_contents(root, contents);
    write_record(TRACE_CREATED, root->traced.number, 0, 0);
    write_pending();
}

void trace_plan(Inspection *inspection)
{
    uint64_t launch = launch_count + 1, size = 0;
    for (size_t i = 0; i < inspection->count; i++)
        size += inspection->snapshots[i].root->range.end;
    inspection->by_digest = launch < settings.bytes_from || (launch > settings.bytes_from && !budget_allows(size));
    for (size_t i = 0; i < inspection->count; i++) {
        const Traced *traced = &inspection->snapshots[i].root->traced;
        inspection->snapshots[i].known =
            traced->current && !order_has_unseen() && (inspection->by_digest || !traced->by_digest);
    }
}

static uint64_t number_if_read(const Inspection *inspection, const Memory *root)
{
    for (size_t i = 0; i < inspection->count; i++)
        if (inspection->snapshots[i].root == root && inspection->snapshots[i].after)
            return root->traced.number;
    return 0;
}

static void describe_slice(TraceSlice *slice, const Inspection *inspection, const Use *use)
{
    if (use->argument != NO_ARGUMENT) {
        const Parameter *parameter = &inspection->command->kernel->layout->parameters[use->argument];
        memcpy(slice->parameter, parameter->name, NAME_SIZE);
        memcpy(slice->type, parameter->type, NAME_SIZE);
    }
    if (use->memory->channel)
        snprintf(slice->type, NAME_SIZE, "%s", use->memory->channel);
    slice->buffer = number_if_read(inspection, use->memory->root);
    slice->start = use->range.start;
    slice->end = use->range.end;
    slice->argument = use->argument;
    slice->writable = use->access != ACCESS_READ;
}

static void write_shape(const Inspection *inspection, const Site *site)
{
    const Command *command = inspection->command;
    size_t size = sizeof(TraceLaunch) + command->use_count * sizeof(TraceSlice);
    TraceLaunch *launch = allocate(size);
    memcpy(launch->kernel, command->kernel->layout->name, NAME_SIZE);
    launch->place = journal_place(site);
    for (size_t i = 0; i < command->use_count; i++)
        describe_slice(&launch->slices[i], inspection, &command->uses[i]);
    write_record(TRACE_LAUNCH, 0, 0, size);
    write_bytes(launch, size);
    free(launch);
}

/* Of all that write_shape writes but the extents. It is never 0. */
static uint64_t key_of_shape(const Command *command, const Site *site)
{
    uint64_t key = digest((uintptr_t)command->kernel->layout, site->frames, sizeof site->frames);
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++) {
        const uint64_t parts[] = {(uint64_t)use->argument, use->access, (uintptr_t)use->memory->channel};
        key = digest(key, parts, sizeof parts);
    }
    return key ? key : 1;
}

static void write_launch(const Inspection *inspection)
{
    const Command *command = inspection->command;
    Site site = site_here();
    uint64_t key = key_of_shape(command, &site);
    if (shapes[key % SHAPES].key != key) {
        shapes[key % SHAPES].key = key;
        shapes[key % SHAPES].number = shape_count++;
        write_shape(inspection, &site);
        return;
    }
    write_record(TRACE_RELAUNCH, 0, shapes[key % SHAPES].number, command->use_count * sizeof(TraceExtent));
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++) {
        TraceExtent extent = {number_if_read(inspection, use->memory->root), use->range.start, use->range.end};
        write_bytes(&extent, sizeof extent);
    }
}

static void write_parents(const Inspection *inspection, bool after)
{
    for (size_t i = 0; i < inspection->count; i++) {
        const Snapshot *snapshot = &inspection->snapshots[i];
        Memory *root = snapshot->root;
        const unsigned char *contents = after ? snapshot->after : snapshot->before;
        if (!snapshot->after)
            continue;
        if (inspection->by_digest)
            write_digest(root, contents);
        else if (contents)
            write_contents(root, contents);
        root->traced.current = !memory_is_svm(root) && !(root->flags & CL_MEM_USE_HOST_PTR);
    }
}

void trace_launch(const Inspection *inspection)
{
    launch_count++;
    write_parents(inspection, false);
    write_launch(inspection);
    write_parents(inspection, true);
    write_record(TRACE_ENDED, 0, 0, 0);
    write_pending();
}

void trace_forget(Memory *root)
{
    if (root->traced.number && file >= 0)
        write_record(TRACE_FREED, root->traced.number, 0, 0);
    free(root->traced.bytes);
    root->traced = (Traced){0};
}

void trace_leave(void)
{
    if (file < 0)
        return;
    close(file);
    file = -1;
    pending_size = 0;
    buffer_count = launch_count = shape_count = content_bytes = 0;
    memset(shapes, 0, sizeof shapes);
    for (Object *object = objects_oldest(); object; object = object->newer)
        if (object->kind == OBJECT_MEMORY || object->kind == OBJECT_SVM)
            trace_forget((Memory *)object);
}
