/* A sub-buffer whose flags its parent, or the call itself, forbids. */
#include "order/hazards.h"
#include "proofs/ordering/slice_faults.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_cause(pass->arena, hazards_for(pass, HAZARD_SLICE_FLAGS))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        struct finding *finding =
            report(pass, node_place(hazard->cause.node), "every driver refuses these flags: the sub-buffer %s",
                   slice_flags_fault(pass->project, hazard->cause, hazard->effect));
        chain_moment(weigh(finding, hazard), hazard->cause, hazard->effect, NULL);
        if (hazard->effect.node)
            chain_add(pass->arena, finding->chain, node_place(hazard->effect.node), "the parent is made here");
        finding->advice = "give 0 as the flags, and the sub-buffer takes its parent's";
    }
}

const struct rule slice_flags = {
    .name = "slice-flags",
    .level = LEVEL_ERROR,
    .summary = "A sub-buffer asks for flags that it cannot have",
    .explanation =
        "It may narrow its parent's access and never widen it, and takes no `HOST_PTR` flag. The driver\n"
        "answers -30.\n"
        "\n"
        "```c\n"
        "cl_mem weights = clCreateBuffer(context, CL_MEM_READ_ONLY, size, NULL, &err);\n"
        "cl_mem layer = clCreateSubBuffer(weights, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
        "```\n",
    .apply = apply,
};
