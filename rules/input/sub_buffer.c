#include "rule.h"

#include "facts/suppression/suppression.h"

const struct rule sub_buffer = {
    .name = SITE_RULE,
    .level = LEVEL_WARNING,
    .summary = "The migration of a sub-buffer site, in whichever form it takes",
    .explanation =
        "`clCreateSubBuffer` fails with -13 unless the origin is a multiple of the device's base alignment, which\n"
        "differs between devices. The migration passes the parent buffer and a byte offset to the kernel in its\n"
        "place, in the [direct form](direct-form.md) where it can and else in the [view form](view-form.md).\n\n"
        "A group is migrated whole or not at all, so this one name selects, ignores or suppresses all its edits.\n"
        "The names of the two forms do the same; `--form` chooses between them.\n\n"
        "```c\n"
        "// clmigrate: ignore[sub-buffer]\n"
        "cl_mem tile = clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);\n"
        "```\n",
};
