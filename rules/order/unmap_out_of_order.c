/* An unmap that a later command on its own queue may overtake. unmap_fix.c chooses the fix. */
#include "order/unmap_fix.h"
#include "proofs/ordering/command.h"

static void apply(struct pass *pass)
{
    FOR_EACH (struct unordered_unmap *, unmap, unordered_unmaps(pass, HAZARD_SAME_QUEUE)) {
        const struct hazard *hazard = unmap->worst;
        bool is_known = command_at(pass->project, hazard->cause)->order == ORDER_OUT_OF_ORDER;
        struct finding *finding =
            report(pass, node_place(hazard->cause.node), "%s may overtake this unmap of %s: the queue %s",
                   command_noun(hazard->effect.node), quote_memory(pass, hazard->cause, hazard->cause),
                   is_known ? "is out of order" : "is not known to be in order");
        finding->level = is_known ? LEVEL_ERROR : LEVEL_WARNING;
        order_unmap(pass, finding, unmap);
    }
}

const struct rule unmap_out_of_order = {
    .name = "unmap-out-of-order",
    .level = LEVEL_ERROR,
    .summary = "Order an unmap before the next command on an out-of-order or unknown queue",
    .explanation =
        "The command may start before the unmap is complete, and read stale data. The barrier waits for the\n"
        "unmap alone. A queue whose properties cannot be seen gets a warning.\n"
        "\n"
        "```c\n"
        "cl_event unmapped = NULL;  /* added */\n"
        "CHECK(clEnqueueUnmapMemObject(queue, tally, batch, 0, NULL, &unmapped));\n"
        "CHECK(clEnqueueBarrierWithWaitList(queue, 1, &unmapped, NULL));  /* added */\n"
        "clReleaseEvent(unmapped);  /* added */\n"
        "```\n",
    .apply = apply,
};
