/* Records go straight to the file, unbuffered, so that a crash leaves every finished launch in it. */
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

enum { BLOCK = 4096 };

static int file = -1;
static uint64_t buffer_count;

static void write_bytes(const void *bytes, size_t size)
{
    if (file < 0) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/trace.%d", settings.folder, journal_number());
        file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    }
    for (size_t done = 0; done < size;) {
        ssize_t written = file < 0 ? -1 : write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            fprintf(stderr, "clmigrate: cannot write a trace in %s: %s\n", settings.folder, strerror(errno));
            _Exit(2);
        }
        done += written > 0 ? (size_t)written : 0;
    }
}

static void write_record(TraceKind kind, uint64_t buffer, uint64_t offset, uint64_t size)
{
    TraceRecord record = {kind, buffer, offset, size};
    write_bytes(&record, sizeof record);
}

/* The end of the run of blocks, from `at`, that all differ or that all match. */
static size_t end_of_run(const Memory *root, const unsigned char *contents, size_t at, bool differing)
{
    while (at < root->range.end) {
        size_t size = root->range.end - at < BLOCK ? root->range.end - at : BLOCK;
        if ((memcmp(root->traced + at, contents + at, size) != 0) != differing)
            break;
        at += size;
    }
    return at;
}

static void write_contents(Memory *root, const unsigned char *contents)
{
    if (!root->traced) {
        root->traced = allocate(root->range.end);
        root->trace_number = ++buffer_count;
        write_record(TRACE_BUFFER, root->trace_number, 0, root->range.end);
    }
    for (size_t start, end = 0; (start = end_of_run(root, contents, end, false)) < root->range.end;) {
        end = end_of_run(root, contents, start, true);
        memcpy(root->traced + start, contents + start, end - start);
        write_record(TRACE_PATCH, root->trace_number, start, end - start);
        write_bytes(contents + start, end - start);
    }
}

void trace_created(Memory *root, const void *contents)
{
    write_contents(root, contents);
    write_record(TRACE_CREATED, root->trace_number, 0, 0);
}

static uint64_t number_if_read(const Inspection *inspection, const Memory *root)
{
    for (size_t i = 0; i < inspection->count; i++)
        if (inspection->snapshots[i].root == root && inspection->snapshots[i].after)
            return root->trace_number;
    return 0;
}

static void describe_slice(TraceSlice *slice, const Inspection *inspection, const Use *use)
{
    if (use->argument != NO_ARGUMENT) {
        const Parameter *parameter = &inspection->command->kernel->layout->parameters[use->argument];
        memcpy(slice->parameter, parameter->name, NAME_SIZE);
        memcpy(slice->type, parameter->type, NAME_SIZE);
    }
    slice->buffer = number_if_read(inspection, use->memory->root);
    slice->start = use->range.start;
    slice->end = use->range.end;
    slice->argument = use->argument;
    slice->writable = use->access != ACCESS_READ;
}

static void write_launch(const Inspection *inspection)
{
    const Command *command = inspection->command;
    size_t size = sizeof(TraceLaunch) + command->use_count * sizeof(TraceSlice);
    TraceLaunch *launch = allocate(size);
    Site site = site_here();
    memcpy(launch->kernel, command->kernel->layout->name, NAME_SIZE);
    launch->place = journal_place(&site);
    for (size_t i = 0; i < command->use_count; i++)
        describe_slice(&launch->slices[i], inspection, &command->uses[i]);
    write_record(TRACE_LAUNCH, 0, 0, size);
    write_bytes(launch, size);
    free(launch);
}

void trace_launch(const Inspection *inspection)
{
    const Snapshot *snapshots = inspection->snapshots;
    for (size_t i = 0; i < inspection->count; i++)
        if (snapshots[i].after)
            write_contents(snapshots[i].root, snapshots[i].before);
    write_launch(inspection);
    for (size_t i = 0; i < inspection->count; i++)
        if (snapshots[i].after)
            write_contents(snapshots[i].root, snapshots[i].after);
    write_record(TRACE_ENDED, 0, 0, 0);
}

void trace_forget(Memory *root)
{
    if (!root->traced)
        return;
    if (file >= 0)
        write_record(TRACE_FREED, root->trace_number, 0, 0);
    free(root->traced);
    root->traced = NULL;
}

void trace_leave(void)
{
    if (file < 0)
        return;
    close(file);
    file = -1;
    buffer_count = 0;
    for (Object *object = objects_oldest(); object; object = object->newer)
        if (object->kind == OBJECT_MEMORY || object->kind == OBJECT_SVM)
            trace_forget((Memory *)object);
}
