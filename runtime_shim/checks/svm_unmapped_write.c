/* Host writes to coarse-grained SVM that is not mapped.
 *
 * An allocation is sealed whenever it has no map and no command that may be running, and the seal is
 * compared when it is next used or freed. */
#include "checks/check.h"

#include "checks/seal.h"
#include "track/state.h"

static void seal_if_idle(Memory *memory)
{
    if (!memory_is_svm(memory) || !memory_needs_map(memory) || memory->seal.taken || memory->maps || memory->escaped)
        return;
    if ((settings.guard || memory->seal_count < SEALS) && !memory->enqueuing &&
        clock_precedes(&memory->pending, NULL)) {
        memory->seal = seal_of(memory->object.handle, memory->range.end);
        memory->seal_count++;
    }
}

static void break_seal(Memory *memory, Subject subject)
{
    Seal now = memory->escaped ? (Seal){0} : seal_of(memory->object.handle, memory->range.end);
    subject.related = &memory->object.made;
    subject.doubtful = order_has_unseen();
    if (now.taken && now.hash != memory->seal.hash)
        report(&svm_unmapped_write_check, subject, "the host wrote to coarse-grained SVM while it was not mapped");
    memory->seal.taken = false;
}

static void host_waited(const Clock *clock)
{
    (void)clock;
    size_t count;
    Memory *const *allocations = svm_allocations(&count);
    for (size_t i = 0; i < count; i++)
        seal_if_idle(allocations[i]);
}

static void using_memory(const Command *command, const Use *use, const Clock *clock)
{
    (void)clock;
    if (use->memory->seal.taken)
        break_seal(use->memory, about_use(command, use));
}

static void freeing_svm(Memory *memory, const Clock *clock)
{
    (void)clock;
    if (memory->seal.taken)
        break_seal(memory, about_this_call());
}

const Check svm_unmapped_write_check = {
    .name = "svm-unmapped-write",
    .level = LEVEL_ERROR,
    .summary = "The host writes to coarse-grained SVM outside a map",
    .explanation = "Coarse-grained memory belongs to the device unless it is mapped, so the writes may be lost.\n"
                   "Put clEnqueueSVMMap and clEnqueueSVMUnmap around them, or allocate with\n"
                   "CL_MEM_SVM_FINE_GRAIN_BUFFER where the device has it. The finding stands at the next use.\n",
    .svm_allocated = seal_if_idle,
    .unmapped = seal_if_idle,
    .host_waited = host_waited,
    .using_memory = using_memory,
    .freeing_svm = freeing_svm,
};
