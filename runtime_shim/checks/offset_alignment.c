/* An offset that is less aligned than the kernel's accesses need. */
#include "checks/check.h"

#include <inttypes.h>

static void launching_offset(const Kernel *kernel, int index)
{
    uint64_t offset = kernel_offset(kernel, index), alignment = kernel->layout->parameters[index].alignment;
    if (offset & (alignment - 1))
        report(&offset_alignment_check, about_argument(kernel->layout, index),
               "offset %" PRIu64 " is not a multiple of %" PRIu64 " bytes", offset, alignment);
}

const Check offset_alignment_check = {
    .name = "offset-alignment",
    .level = LEVEL_ERROR,
    .summary = "An offset is less aligned than the kernel needs",
    .explanation = "A misaligned access kills the queue on a GPU and the process on a CPU. From argument names the\n"
                   "shim knows only the element's alignment. Pass --abi with the output of `clmigrate abi` to\n"
                   "check vector accesses that were left in place because an alignment was proven or declared.\n",
    .launching_offset = launching_offset,
};
