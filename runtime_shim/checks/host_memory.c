/* The memory behind a CL_MEM_USE_HOST_PTR buffer, used by the host with no map or wait.
 *
 * A write or a free shows as a broken seal. A read cannot be seen, but it is what remains when a kernel has changed the
 * memory and the program never asks for the result. SVM has checks of its own, which learn here of its buffers'
 * commands. */
#include "checks/check.h"

#include "checks/seal.h"
#include "track/state.h"

#include <stdlib.h>

typedef struct Backing {
    struct Backing *next;
    Memory *root; /* held */
    const char *start;
    Clock pending;  /* every command on the buffer */
    Clock writes;   /* those that may write it */
    Range written;  /* their hull */
    bool untracked; /* the bytes may change in a way that is not seen here */
    bool used;      /* by a command, so that a device may have a copy */
    bool writing;   /* a command in `pending` may write it */
    Seal seal;      /* taken while only the host could change it */
    Seal launched;  /* from before the launches that the program has not asked the result of */
    bool unfetched; /* they have changed the bytes */
    bool watched;   /* by a destructor callback, which may free the memory unseen */
    Site launch;    /* the last of those */
    unsigned seals;
} Backing;

static Backing *backings;

static size_t size_of(const Backing *backing)
{
    return backing->root->range.end;
}

static bool overlaps(const Backing *backing, const void *start, size_t size)
{
    return ranges_overlap((Range){(uintptr_t)backing->start, (uintptr_t)backing->start + size_of(backing)},
                          (Range){(uintptr_t)start, (uintptr_t)start + size});
}

static bool may_seal(Backing *backing)
{
    return !backing->untracked && !backing->root->opaque && (settings.guard || backing->seals++ < SEALS);
}

static void wrapped(Memory *root, const void *host)
{
    Backing *backing = allocate(sizeof *backing);
    *backing = (Backing){backings, object_hold(root), host, .untracked = svm_holding(host)};
    for (Backing *other = backings; other; other = other->next)
        if (memory_alive(other->root) && overlaps(other, host, size_of(backing)))
            other->untracked = backing->untracked = true;
    root->backing = backings = backing;
}

static void check_seal(Backing *backing, Subject subject, const char *when)
{
    Seal now = backing->seal.taken && !backing->untracked ? seal_of(backing->start, size_of(backing)) : backing->seal;
    subject.related = &backing->root->object.made;
    if ((now.taken != backing->seal.taken || now.hash != backing->seal.hash) && !order_has_unseen())
        report(&host_memory_check, subject, "the host wrote or freed the memory of a CL_MEM_USE_HOST_PTR buffer %s",
               when);
    backing->seal = now;
}

/* The host reads SVM by a map or a copy. */
static void check_svm_read(const Command *command, const Use *use, const Clock *clock)
{
    uintptr_t svm = (uintptr_t)use->memory->object.handle;
    if (command->kernel || use->access == ACCESS_UNMAP || use->access > ACCESS_READ || clock_gated(clock) ||
        order_has_unseen())
        return;
    for (const Backing *backing = backings; backing; backing = backing->next) {
        uintptr_t start = (uintptr_t)backing->start;
        Subject subject = about_this_call();
        subject.related = &backing->root->object.made;
        if (ranges_overlap((Range){svm + use->range.start, svm + use->range.end},
                           (Range){start + backing->written.start, start + backing->written.end}) &&
            !clock_may_precede(&backing->writes, clock))
            report(&host_memory_check, subject, "SVM is read while a command may still write a buffer over it");
    }
}

static void using_memory(const Command *command, const Use *use, const Clock *clock)
{
    if (backings && memory_is_svm(use->memory))
        check_svm_read(command, use, clock);
    Backing *backing = use->memory->root->backing;
    if (!backing)
        return;
    /* A write of the buffer is how a program may send its changes. */
    if (use->access != ACCESS_WRITE)
        check_seal(backing, about_use(command, use), "while it was not mapped");
    if (!command->kernel || use->access == ACCESS_READ) {
        backing->launched.taken = backing->unfetched = false;
    } else {
        if (!backing->launched.taken && !backing->writing && may_seal(backing))
            backing->launched = seal_of(backing->start, size_of(backing));
        backing->launch = site_of(command->call);
    }
    backing->used = true;
    backing->writing |= use->access != ACCESS_READ;
    if (!backing->writing && !backing->seal.taken && !backing->root->maps && may_seal(backing))
        backing->seal = seal_of(backing->start, size_of(backing));
    backing->seal.taken &= !backing->writing;
}

static void memory_used(const Use *use, Stamp stamp)
{
    Backing *backing = use->memory->root->backing;
    if (!backing)
        return;
    if (stamp.lane == NO_LANE) {
        backing->untracked = true;
        return;
    }
    clock_add(&backing->pending, stamp);
    if (use->access > ACCESS_READ) {
        clock_add(&backing->writes, stamp);
        backing->written = range_size(backing->written) ? range_hull(backing->written, use->range) : use->range;
    }
}

static void writing_to_host(const void *pointer, size_t size)
{
    for (Backing *backing = backings; backing; backing = backing->next)
        backing->untracked |= overlaps(backing, pointer, size ? size : 1);
}

static void destructor_set(const Memory *root)
{
    if (root->backing)
        root->backing->untracked = root->backing->watched = true;
}

static void check_fetched(Backing *backing)
{
    Subject subject = about_site(&backing->launch);
    subject.related = &backing->root->object.made;
    if (backing->unfetched && !backing->untracked && !order_has_unseen())
        report(&host_memory_check, subject,
               "this launch writes a CL_MEM_USE_HOST_PTR buffer that is never mapped or read afterwards");
    backing->unfetched = false;
}

static void root_ended(Memory *root)
{
    if (root->backing)
        check_fetched(root->backing);
}

static void exiting(const Object *oldest)
{
    (void)oldest;
    for (Backing *backing = backings; backing; backing = backing->next)
        check_fetched(backing);
}

static void settle(Backing *backing)
{
    if (!backing->writing && backing->pending.lanes)
        check_seal(backing, about_this_call(), "while a command was using it");
    if (backing->writing && backing->launched.taken) {
        Seal now = seal_of(backing->start, size_of(backing));
        backing->unfetched |= now.taken && now.hash != backing->launched.hash;
        backing->launched.taken = false;
    }
    clock_clear(&backing->pending);
    clock_clear(&backing->writes);
    backing->written = (Range){0};
    backing->writing = false;
    if (memory_alive(backing->root) && backing->used && !backing->seal.taken && !backing->root->maps &&
        may_seal(backing))
        backing->seal = seal_of(backing->start, size_of(backing));
}

static void host_waited(const Clock *clock)
{
    (void)clock;
    for (Backing **link = &backings, *backing; (backing = *link);) {
        bool is_idle = !backing->root->enqueuing && clock_precedes(&backing->pending, NULL);
        if (is_idle)
            settle(backing);
        if (!is_idle || memory_alive(backing->root)) {
            link = &backing->next;
            continue;
        }
        check_fetched(backing);
        *link = backing->next;
        backing->root->backing = NULL;
        object_drop(backing->root);
        free(backing);
    }
}

static void freeing_svm(Memory *memory, const Clock *clock)
{
    for (Backing *backing = backings; backing; backing = backing->next) {
        Subject subject = about_this_call();
        subject.related = &backing->root->object.made;
        subject.doubtful = order_has_unseen();
        if (!backing->watched && overlaps(backing, memory->object.handle, memory->range.end) &&
            !(clock && clock_gated(clock)) && !clock_may_precede(&backing->pending, clock))
            report(&svm_freed_in_flight_check, subject,
                   "the memory is freed while a command on a buffer over it may still be running");
    }
}

const Check host_memory_check = {
    .name = "host-memory",
    .level = LEVEL_WARNING,
    .summary = "The memory behind a CL_MEM_USE_HOST_PTR buffer is used with no map or wait",
    .explanation = "A device with memory of its own works on a copy. Only a map brings the host's memory up to date,\n"
                   "and only an unmap or a write sends its changes back; clFinish does neither. Map the buffer\n"
                   "around each access, and free the memory only after the buffer's last command has ended.\n",
    .wrapped = wrapped,
    .using_memory = using_memory,
    .memory_used = memory_used,
    .writing_to_host = writing_to_host,
    .destructor_set = destructor_set,
    .root_ended = root_ended,
    .host_waited = host_waited,
    .freeing_svm = freeing_svm,
    .exiting = exiting,
};
