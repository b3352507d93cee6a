/* A host access that does not wait for a non-blocking map. Each map is reported once, at the first. */
#include "order/hazards.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_cause(pass->arena, hazards_of(pass->project, HAZARD_MAP_PENDING))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        struct finding *finding = report(pass, node_place(hazard->effect.node),
                                         "the mapped memory of %s is used before its non-blocking map is complete",
                                         quote_memory(pass, hazard->cause));
        chain_moment(weigh(finding, hazard), hazard->effect, hazard->cause, NULL);
        chain_moment(finding, hazard->cause, hazard->effect, "this map does not block");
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
