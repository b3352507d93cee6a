/* The range check that clCreateSubBuffer made, as far as an offset still allows it. */
#include "checks/check.h"

#include <inttypes.h>

static void launching_offset(const Kernel *kernel, int index)
{
    const Argument *buffer = &kernel->arguments[index];
    Subject subject = about_argument(kernel->layout, index);
    uint64_t offset = kernel_offset(kernel, index), view_size = kernel_view_size(kernel, index);
    size_t size = buffer->memory ? range_size(buffer->memory->range) : 0;
    if (!buffer->memory && buffer->set_at && !buffer->value && offset)
        report(&offset_range_check, subject, "the buffer is NULL, but its offset is %" PRIu64, offset);
    else if (buffer->memory && offset >= size)
        report(&offset_range_check, subject, "offset %" PRIu64 " is past the end of a buffer of %zu bytes", offset,
               size);
    else if (buffer->memory && view_size > size - offset)
        report(&offset_range_check, subject,
               "a view of %" PRIu64 " bytes at offset %" PRIu64 " ends past a buffer of %zu bytes", view_size, offset,
               size);
}

const Check offset_range_check = {
    .name = "offset-range",
    .level = LEVEL_ERROR,
    .summary = "An offset lies past the end of its buffer",
    .explanation = "clCreateSubBuffer refused a region outside the parent; a driver cannot check an offset.\n"
                   "Offsets count bytes. A NULL buffer needs offset 0, or the kernel's test for NULL fails.\n",
    .launching_offset = launching_offset,
};
