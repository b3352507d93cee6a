/* An unmap that a command on another queue does not wait for. unmap_fix.c chooses the fix. */
#include "order/unmap_fix.h"

static void apply(struct pass *pass)
{
    FOR_EACH (struct unordered_unmap *, unmap, unordered_unmaps(pass, HAZARD_OTHER_QUEUE)) {
        const struct hazard *hazard = unmap->worst;
        order_unmap(pass,
                    report(pass, node_place(hazard->cause.node),
                           "%s on another queue does not wait for this unmap of %s", command_noun(hazard->effect.node),
                           quote_memory(pass, hazard->cause, hazard->cause)),
                    unmap);
    }
}

const struct rule unmap_other_queue = {
    .name = "unmap-other-queue",
    .level = LEVEL_ERROR,
    .summary = "Order an unmap before a command on another queue",
    .explanation =
        "A barrier holds back only its own queue, so the command is made to wait for the unmap's event. Where\n"
        "it cannot take one, its queue gets a barrier on the event, or the host waits.\n"
        "\n"
        "```c\n"
        "cl_event unmapped = NULL;  /* added */\n"
        "CHECK(clEnqueueUnmapMemObject(upload, tally, batch, 0, NULL, &unmapped));\n"
        "CHECK(clFlush(upload));  /* added */\n"
        "CHECK(clEnqueueNDRangeKernel(compute, kernel, 1, NULL, &items, NULL, 1, &unmapped, NULL));\n"
        "clReleaseEvent(unmapped);  /* added */\n"
        "```\n",
    .apply = apply,
};
