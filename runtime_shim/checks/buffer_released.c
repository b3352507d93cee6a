/* A launch whose argument the program no longer has a reference to. */
#include "checks/check.h"

static void using_memory(const Command *command, const Use *use, const Clock *clock)
{
    (void)clock;
    if (use->argument == NO_ARGUMENT || memory_alive(use->memory))
        return;
    Subject subject = about_use(command, use);
    subject.related = &use->memory->object.made;
    report(&buffer_released_check, subject, "its memory was released before the launch");
}

const Check buffer_released_check = {
    .name = "buffer-released",
    .level = LEVEL_WARNING,
    .summary = "A kernel is launched on memory that was already released",
    .explanation = "A sub-buffer keeps its parent alive; a kernel argument keeps nothing alive. Release the\n"
                   "parent after the last launch is enqueued. It is harmless if the kernel ignores the argument.\n",
    .using_memory = using_memory,
};
