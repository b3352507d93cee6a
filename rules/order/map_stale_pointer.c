/* A host access through a pointer that has been unmapped. Each unmap is reported once, at the first. */
#include "order/hazards.h"

static const char *describe(struct pass *pass, const struct hazard *hazard)
{
    return arena_printf(pass->arena, "mapped memory is used through %s after its unmap",
                        quote_accessed(pass, hazard->effect, hazard->cause));
}

static void apply(struct pass *pass)
{
    static const struct mistake MISTAKE = {
        .kind = HAZARD_AFTER_UNMAP,
        .describe = describe,
        .at_effect = "the access is here",
        .at_cause = "it is unmapped here",
        .advice = "move the access above the unmap, or map the buffer again",
    };
    report_mistakes(pass, &MISTAKE);
}

const struct rule map_stale_pointer = {
    .name = "map-stale-pointer",
    .level = LEVEL_ERROR,
    .summary = "A mapped pointer is used after its unmap",
    .explanation = "It often goes on working where the host and the device share memory, and is stale or freed\n"
                   "elsewhere.\n"
                   "\n"
                   "```c\n"
                   "clEnqueueUnmapMemObject(queue, tally, batch, 0, NULL, NULL);\n"
                   "printf(\"%d\\n\", batch[0]);  /* move this above the unmap */\n"
                   "```\n",
    .apply = apply,
};
