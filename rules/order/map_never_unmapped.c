/* A mapping that is lost, or outlives the program, with no unmap. */
#include "order/hazards.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_caller(pass->arena, hazards_for(pass, HAZARD_NEVER_UNMAPPED))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        struct moment at = hazard->owner ? moment_seen_from(hazard->cause, hazard->owner) : hazard->cause;
        struct finding *finding =
            report(pass, node_place(at.node), "%s is mapped here and %s", quote_memory(pass, hazard->cause, at),
                   hazard->is_sometimes_safe ? "stays mapped on some path" : "never unmapped");
        if (hazard->effect.node)
            chain_add(pass->arena, finding->chain, node_place(hazard->effect.node),
                      call_known(hazard->effect.node) ? "it is mapped again here" : "this skips the unmap");
        weigh(finding, hazard)->advice = "unmap it on every path, once the host is done with the pointer";
    }
}

const struct rule map_never_unmapped = {
    .name = "map-never-unmapped",
    .level = LEVEL_WARNING,
    .summary = "A map is not unmapped on some path",
    .explanation =
        "What the host wrote may never reach the device. A pointer that is stored away may be meant to stay\n"
        "mapped, and gets a note.\n"
        "\n"
        "```c\n"
        "int *batch = clEnqueueMapBuffer(queue, tally, CL_TRUE, CL_MAP_WRITE, 0, size, 0, NULL, NULL, &err);\n"
        "if (count == 0)\n"
        "    return;  /* still mapped */\n"
        "fill(batch, count);\n"
        "clEnqueueUnmapMemObject(queue, tally, batch, 0, NULL, NULL);\n"
        "```\n",
    .apply = apply,
};
