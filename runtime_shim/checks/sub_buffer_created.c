/* The sub-buffers that a program still creates. */
#include "checks/check.h"

static void sub_buffer_created(const Memory *memory, bool expected)
{
    if (!expected)
        report(&sub_buffer_created_check, about_site(&memory->object.made),
               "a sub-buffer of %zu bytes is created at origin %zu", range_size(memory->range), memory->range.start);
}

const Check sub_buffer_created_check = {
    .name = "sub-buffer-created",
    .level = LEVEL_WARNING,
    .summary = "The program still creates a sub-buffer",
    .explanation = "The site was kept, lies in a library, or is a view that fell back to a real sub-buffer.\n"
                   "`clmigrate --check` says why a site was kept. Use --fail-on=warning to forbid them.\n",
    .sub_buffer_created = sub_buffer_created,
};
