/* A host write through a map that only reads. Each map is reported once, at the first. */
#include "order/hazards.h"

static const char *describe(struct pass *pass, const struct hazard *hazard)
{
    return arena_printf(pass->arena, "the host writes to %s, which is mapped read-only",
                        quote_memory(pass, hazard->cause, hazard->effect));
}

static void apply(struct pass *pass)
{
    static const struct mistake MISTAKE = {
        .kind = HAZARD_READ_ONLY,
        .describe = describe,
        .at_effect = "the write is here",
        .at_cause = "it is mapped with CL_MAP_READ alone here",
        .advice = "add CL_MAP_WRITE to the map's flags",
    };
    report_mistakes(pass, &MISTAKE);
}

const struct rule map_read_only = {
    .name = "map-read-only",
    .level = LEVEL_ERROR,
    .summary = "The host writes through a read-only map",
    .explanation =
        "Its unmap need not copy anything back, so on a discrete GPU the write is lost.\n"
        "\n"
        "```c\n"
        "int *batch = clEnqueueMapBuffer(queue, tally, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, &err);\n"
        "batch[0] += 1;  /* the map needs CL_MAP_READ | CL_MAP_WRITE */\n"
        "```\n",
    .apply = apply,
};
