/* Objects that the program still has references to when it exits. */
#include "checks/check.h"

static const char *const nouns[] = {
    [OBJECT_CONTEXT] = "context",      [OBJECT_QUEUE] = "queue",    [OBJECT_SAMPLER] = "sampler",
    [OBJECT_MEMORY] = "memory object", [OBJECT_SVM] = "allocation", [OBJECT_PROGRAM] = "program",
    [OBJECT_KERNEL] = "kernel",        [OBJECT_EVENT] = "event",
};

static void exiting(const Object *oldest)
{
    for (const Object *object = oldest; object; object = object->newer) {
        if (!object->references || !object->made.call)
            continue;
        Subject subject = about_site(&object->made);
        subject.kernel = object->kind == OBJECT_KERNEL ? ((const Kernel *)object)->layout : NULL;
        report(&object_leaked_check, subject, "the %s from this %s is never %s", nouns[object->kind], object->made.call,
               object->kind == OBJECT_SVM ? "freed" : "released");
    }
}

const Check object_leaked_check = {
    .name = "object-leaked",
    .level = LEVEL_WARNING,
    .summary = "An object is never released",
    .explanation = "The finding stands where the object was made. One that lives as long as the process is harmless;\n"
                   "a high count, often of events or sub-buffers, is a leak in a loop.\n",
    .exiting = exiting,
};
