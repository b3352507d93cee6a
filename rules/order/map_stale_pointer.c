/* A host access through a pointer that has been unmapped. Each unmap is reported once, at the first. */
#include "order/hazards.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_caller(pass->arena, hazards_of(pass->project, HAZARD_AFTER_UNMAP))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        const char *message = arena_printf(pass->arena, "mapped memory is used through %s after its unmap",
                                           quote_accessed(pass, hazard->effect, hazard->cause));
        struct finding *finding = report_effect(pass, hazard, message, "the access is here", "it is unmapped here");
        finding->advice = "move the access above the unmap, or map the buffer again";
    }
}

const struct rule map_stale_pointer = {
    .name = "map-stale-pointer",
    .level = LEVEL_ERROR,
    .summary = "A mapped pointer is used after its unmap",
    .explanation =
        "The pointer that a map returns is valid until the unmap is enqueued. It often goes on working where the\n"
        "host and the device share memory, and points at freed or stale memory elsewhere.\n"
        "\n"
        "```c\n"
        "clEnqueueUnmapMemObject(queue, tally, batch, 0, NULL, NULL);\n"
        "printf(\"%d\\n\", batch[0]);  /* move this above the unmap */\n"
        "```\n",
    .apply = apply,
};
