/* An unmap whose event another queue waits for, and whose own queue is never flushed. unmap_fix.c writes the flush. */
#include "order/unmap_fix.h"

static void apply(struct pass *pass)
{
    FOR_EACH (struct unordered_unmap *, unmap, unordered_unmaps(pass, HAZARD_UNFLUSHED)) {
        const struct hazard *hazard = unmap->worst;
        order_unmap(pass,
                    report(pass, node_place(hazard->cause.node),
                           "another queue waits for this unmap of %s, and nothing flushes the unmap's own",
                           quote_memory(pass, hazard->cause, hazard->cause)),
                    unmap);
    }
}

const struct rule unmap_not_flushed = {
    .name = "unmap-not-flushed",
    .level = LEVEL_WARNING,
    .summary = "Flush an unmap that another queue waits for",
    .explanation = "A driver may keep a command back until its queue is flushed, so the host may wait for ever.\n"
                   "\n"
                   "```c\n"
                   "CHECK(clEnqueueUnmapMemObject(upload, tally, batch, 0, NULL, &unmapped));\n"
                   "CHECK(clFlush(upload));  /* added */\n"
                   "CHECK(clEnqueueNDRangeKernel(compute, kernel, 1, NULL, &items, NULL, 1, &unmapped, NULL));\n"
                   "CHECK(clFinish(compute));\n"
                   "```\n",
    .apply = apply,
};
