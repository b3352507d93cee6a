/* A command on memory that is still mapped. Each map is reported once, at the first such command. */
#include "order/hazards.h"

static const char *describe(struct pass *pass, const struct hazard *hazard)
{
    return arena_printf(pass->arena, "%s %s %s while it is still mapped", command_noun(hazard->effect.node),
                        hazard->is_certain ? "uses" : "may use", quote_memory(pass, hazard->cause, hazard->effect));
}

static void apply(struct pass *pass)
{
    static const struct mistake MISTAKE = {
        .kind = HAZARD_STILL_MAPPED,
        .describe = describe,
        .at_effect = "the command is enqueued here",
        .at_cause = "it is mapped here",
        .advice = "unmap it before this command, and map it again afterwards if the host still needs it",
    };
    report_mistakes(pass, &MISTAKE);
}

const struct rule map_still_mapped = {
    .name = "map-still-mapped",
    .level = LEVEL_ERROR,
    .summary = "A kernel or transfer uses memory that is still mapped",
    .explanation =
        "No command may use a buffer that is mapped for writing, or write one that is mapped for reading. A\n"
        "map of any part counts for the whole, and coarse-grained SVM is no different.\n"
        "\n"
        "```c\n"
        "int *batch = clEnqueueMapBuffer(queue, tally, CL_TRUE, CL_MAP_WRITE, 0, size, 0, NULL, NULL, &err);\n"
        "fill(batch);\n"
        "clEnqueueUnmapMemObject(queue, tally, batch, 0, NULL, NULL);  /* this was missing */\n"
        "clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);\n"
        "```\n",
    .apply = apply,
};
