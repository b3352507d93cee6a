/* A handle from clm_retain_region is the parent. Reports each use of one that does not go with the region's origin. */
#include "proofs/offsets/dropped.h"
#include "rule.h"

static void apply(struct pass *pass)
{
    FOR_EACH (const struct dropped_offset *, dropped, dropped_offsets(pass->project)) {
        struct span at = node_place(dropped->use);
        if (dropped->holder)
            report(pass, at, "`%s` holds the whole parent, and is used here as the region", dropped->holder->name)
                ->advice =
                "pass the region's offset with it and take sizes from the region, or create a sub-buffer of the parent";
        else
            report(pass, at, "this gives the whole parent, which is used as the region");
    }
}

const struct rule offset_dropped = {
    .name = "offset-dropped",
    .level = LEVEL_ERROR,
    .summary = "A region's handle is used without its offset",
    .explanation =
        "`clm_retain_region` gives the parent. A call that gets this handle without the region's origin uses\n"
        "the wrong bytes, and a query answers for the whole buffer.\n"
        "\n"
        "Wrong:\n"
        "\n"
        "```c\n"
        "clEnqueueReadBuffer(queue, tile, CL_TRUE, 0, size, cells, 0, NULL, NULL);\n"
        "```\n"
        "\n"
        "Right:\n"
        "\n"
        "```c\n"
        "clEnqueueReadBuffer(queue, tile, CL_TRUE, tile_offset, size, cells, 0, NULL, NULL);\n"
        "```\n",
    .apply = apply,
};
