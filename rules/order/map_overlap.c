/* Two maps for writing that are open at once on some of the same bytes. */
#include "order/hazards.h"

static const char *describe(struct pass *pass, const struct hazard *hazard)
{
    return arena_printf(pass->arena, "this map for writing overlaps a range of %s that is still mapped for writing",
                        quote_memory(pass, hazard->cause, hazard->effect));
}

static void apply(struct pass *pass)
{
    static const struct mistake MISTAKE = {
        .kind = HAZARD_OVERLAP,
        .describe = describe,
        .at_effect = "the second map is here",
        .at_cause = "the first map is here",
        .advice = "unmap the first range before this, or map one range that covers both",
    };
    report_mistakes(pass, &MISTAKE);
}

const struct rule map_overlap = {
    .name = "map-overlap",
    .level = LEVEL_ERROR,
    .summary = "Two maps for writing overlap",
    .explanation =
        "A driver may refuse the second, or let the later unmap undo what was written through the other.\n"
        "\n"
        "```c\n"
        "char *head = clEnqueueMapBuffer(queue, tally, CL_TRUE, CL_MAP_WRITE, 0, 192, 0, NULL, NULL, &err);\n"
        "char *tail = clEnqueueMapBuffer(queue, tally, CL_TRUE, CL_MAP_WRITE, 128, 128, 0, NULL, NULL, &err);\n"
        "```\n",
    .apply = apply,
};
