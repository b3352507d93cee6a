/* A launch whose offset slot was never set. */
#include "checks/check.h"

static void launching_offset(const Kernel *kernel, int index)
{
    int slot = kernel->layout->parameters[index].slot;
    if (!kernel->arguments[slot].set_at)
        report(&offset_unset_check, about_argument(kernel->layout, index), "its offset, argument %d, was never set",
               slot);
}

const Check offset_unset_check = {
    .name = "offset-unset",
    .level = LEVEL_ERROR,
    .summary = "A kernel is launched before an offset has been set",
    .explanation = "A migrated kernel takes one more argument for each buffer that may be a slice. A caller that\n"
                   "was not migrated leaves it out, and the launch fails with CL_INVALID_KERNEL_ARGS.\n"
                   "Run clmigrate again, or set the offset wherever the buffer is set: 0 for a whole buffer.\n",
    .launching_offset = launching_offset,
};
