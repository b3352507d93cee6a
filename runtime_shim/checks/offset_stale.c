/* A buffer that was set again while its offset was not. A host may set the two in either order.
 * An offset that is the project's own may well be meant to persist. */
#include "checks/check.h"

#include <inttypes.h>

static bool stale(const Kernel *kernel, const Argument *buffer, const Argument *slot)
{
    if (buffer->set_at < kernel->launched_at || buffer->set_at < slot->set_at)
        return false;
    if (slot->set_at < kernel->launched_at)
        return true;
    /* Both were set for this launch, but the offset only once, and straight after an earlier buffer. */
    return buffer->set_before_at && slot->set_at == buffer->set_before_at + 1 &&
           slot->set_before_at <= kernel->launched_at;
}

static void launching_offset(const Kernel *kernel, int index)
{
    int slot = kernel->layout->parameters[index].slot;
    const Argument *offset = &kernel->arguments[slot];
    if (offset->value && !kernel->layout->parameters[index].unit && stale(kernel, &kernel->arguments[index], offset))
        report(&offset_stale_check, about_argument(kernel->layout, index),
               "the buffer was set again, but its offset, argument %d, is still %" PRIu64, slot, offset->value);
}

const Check offset_stale_check = {
    .name = "offset-stale",
    .level = LEVEL_ERROR,
    .summary = "A buffer was set again, and kept the offset of an earlier slice",
    .explanation = "Arguments persist between launches. Code that sets the buffer alone, even to the same parent,\n"
                   "inherits the last slice's offset, and the kernel works on the wrong bytes with no error.\n"
                   "Run clmigrate again, or set the offset wherever the buffer is set: 0 for a whole buffer.\n",
    .launching_offset = launching_offset,
};
