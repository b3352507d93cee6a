/* A host write through a map that only reads. Each map is reported once, at the first. */
#include "order/hazards.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_caller(pass->arena, hazards_of(pass->project, HAZARD_READ_ONLY))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        const char *message = arena_printf(pass->arena, "the host writes to %s, which is mapped read-only",
                                           quote_memory(pass, hazard->cause, hazard->effect));
        struct finding *finding =
            report_effect(pass, hazard, message, "the write is here", "it is mapped with CL_MAP_READ alone here");
        finding->advice = "add CL_MAP_WRITE to the map's flags";
    }
}

const struct rule map_read_only = {
    .name = "map-read-only",
    .level = LEVEL_ERROR,
    .summary = "The host writes through a read-only map",
    .explanation =
        "The unmap of a region that was mapped with `CL_MAP_READ` alone need not copy anything back, so on a discrete\n"
        "GPU the write is lost.\n"
        "\n"
        "```c\n"
        "int *batch = clEnqueueMapBuffer(queue, tally, CL_TRUE, CL_MAP_READ, 0, size, 0, NULL, NULL, &err);\n"
        "batch[0] += 1;  /* the map needs CL_MAP_READ | CL_MAP_WRITE */\n"
        "```\n",
    .apply = apply,
};
