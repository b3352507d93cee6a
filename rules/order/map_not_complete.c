/* A host access that does not wait for a non-blocking map. Each map is reported once, at the first. */
#include "order/hazards.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_caller(pass->arena, hazards_of(pass->project, HAZARD_MAP_PENDING))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        const char *message =
            arena_printf(pass->arena, "mapped memory is used through %s before its non-blocking map is complete",
                         quote_accessed(pass, hazard->effect, hazard->cause));
        struct finding *finding = report_effect(pass, hazard, message, "the access is here", "this map does not block");
        finding->advice = "make the map blocking, or wait for its event first";
    }
}

const struct rule map_not_complete = {
    .name = "map-not-complete",
    .level = LEVEL_ERROR,
    .summary = "A mapped pointer is used before a non-blocking map is complete",
    .explanation =
        "A non-blocking map returns its pointer at once, but the memory belongs to the host only when the command is\n"
        "complete. Until then a read sees stale data, and a write may be overwritten.\n"
        "\n"
        "```c\n"
        "int *batch = clEnqueueMapBuffer(queue, tally, CL_FALSE, CL_MAP_READ, 0, size, 0, NULL, &mapped, &err);\n"
        "clWaitForEvents(1, &mapped);  /* this was missing */\n"
        "total += batch[0];\n"
        "```\n"
        "\n"
        "`clFinish` serves too, and so does a later blocking call on the same in-order queue.\n",
    .apply = apply,
};
