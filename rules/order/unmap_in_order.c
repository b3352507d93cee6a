/* An unmap that only its in-order queue puts before the next use. unmap_fix.c writes the barrier. */
#include "order/unmap_fix.h"

static void apply(struct pass *pass)
{
    FOR_EACH (struct unordered_unmap *, unmap, unordered_unmaps(pass, HAZARD_IN_ORDER)) {
        const struct hazard *hazard = unmap->worst;
        struct finding *finding = report(
            pass, node_place(hazard->cause.node), "no barrier stands between this unmap of %s and %s that uses it",
            quote_memory(pass, hazard->cause, hazard->cause), command_noun(hazard->effect.node));
        order_unmap(pass, finding, unmap);
    }
}

const struct rule unmap_in_order = {
    .name = "unmap-in-order",
    .level = LEVEL_WARNING,
    .summary = "Put a barrier between an unmap and the next command on its in-order queue",
    .explanation = "The program is right as it is. The barrier keeps it so if the queue is ever made out of order.\n"
                   "`--barriers=needed` turns this rule off.\n"
                   "\n"
                   "```c\n"
                   "CHECK(clEnqueueUnmapMemObject(queue, tally, batch, 0, NULL, NULL));\n"
                   "CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));  /* added */\n"
                   "CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));\n"
                   "```\n",
    .apply = apply,
};
