/* A host access that does not wait for a non-blocking map. Each map is reported once, at the first. */
#include "order/hazards.h"

static const char *describe(struct pass *pass, const struct hazard *hazard)
{
    return arena_printf(pass->arena, "mapped memory is used through %s before its non-blocking map is complete",
                        quote_accessed(pass, hazard->effect, hazard->cause));
}

static void apply(struct pass *pass)
{
    static const struct mistake MISTAKE = {
        .kind = HAZARD_MAP_PENDING,
        .describe = describe,
        .at_effect = "the access is here",
        .at_cause = "this map does not block",
        .advice = "make the map blocking, or wait for its event first",
    };
    report_mistakes(pass, &MISTAKE);
}

const struct rule map_not_complete = {
    .name = "map-not-complete",
    .level = LEVEL_ERROR,
    .summary = "A mapped pointer is used before a non-blocking map is complete",
    .explanation =
        "Until then a read sees stale data, and a write may be overwritten. Wait for the map's event, or\n"
        "finish the queue.\n"
        "\n"
        "```c\n"
        "int *batch = clEnqueueMapBuffer(queue, tally, CL_FALSE, CL_MAP_READ, 0, size, 0, NULL, &mapped, &err);\n"
        "clWaitForEvents(1, &mapped);  /* this was missing */\n"
        "total += batch[0];\n"
        "```\n",
    .apply = apply,
};
