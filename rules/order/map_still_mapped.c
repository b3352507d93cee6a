/* A command on memory that is still mapped. Each map is reported once, at the first such command. */
#include "order/hazards.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_caller(pass->arena, hazards_of(pass->project, HAZARD_STILL_MAPPED))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        const char *message =
            arena_printf(pass->arena, "%s %s %s while it is still mapped", command_noun(hazard->effect.node),
                         hazard->is_certain ? "uses" : "may use", quote_memory(pass, hazard->cause, hazard->effect));
        struct finding *finding =
            report_effect(pass, hazard, message, "the command is enqueued here", "it is mapped here");
        finding->advice = "unmap it before this command, and map it again afterwards if the host still needs it";
    }
}

const struct rule map_still_mapped = {
    .name = "map-still-mapped",
    .level = LEVEL_ERROR,
    .summary = "A kernel or transfer uses memory that is still mapped",
    .explanation =
        "While a buffer is mapped for writing, no command may read or write it; while it is mapped for reading,\n"
        "none may write it. A map of any part counts for the whole buffer. Devices that share memory with the host\n"
        "hide the mistake. On a discrete GPU the kernel sees the data from before the map.\n"
        "\n"
        "```c\n"
        "int *batch = clEnqueueMapBuffer(queue, tally, CL_TRUE, CL_MAP_WRITE, 0, size, 0, NULL, NULL, &err);\n"
        "fill(batch);\n"
        "clEnqueueUnmapMemObject(queue, tally, batch, 0, NULL, NULL);  /* this was missing */\n"
        "clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);\n"
        "```\n"
        "\n"
        "The same holds for coarse-grained SVM. The rule only reports: where the host is done with the pointer is\n"
        "the author's to say.\n",
    .apply = apply,
};
