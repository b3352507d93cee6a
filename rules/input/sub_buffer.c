#include "rule.h"

#include "facts/suppression/suppression.h"

const struct rule sub_buffer = {
    .name = SITE_RULE,
    .level = LEVEL_WARNING,
    .summary = "The migration of a sub-buffer site, in whichever form it takes",
    .explanation = "A group is migrated whole or not at all, so this one name selects, ignores or suppresses all its\n"
                   "edits.\n"
                   "\n"
                   "```c\n"
                   "// clmigrate: ignore[sub-buffer]\n"
                   "cl_mem tile = clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);\n"
                   "```\n",
};
