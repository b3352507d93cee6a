/* A sub-buffer that is cut from another. */
#include "order/hazards.h"
#include "proofs/view/failure.h"

static bool becomes_nested_view(struct pass *pass, const struct node *creation)
{
    FOR_EACH (const struct group *, group, pass->plan->groups)
        FOR_EACH (const struct site *, site, group_has_views(group) ? group->sites : NULL)
            if (list_has(site->calls, creation))
                return slices_may_nest(pass->project, group->programs);
    return false;
}

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_cause(pass->arena, hazards_for(pass, HAZARD_SLICE_OF_SLICE))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        if (becomes_nested_view(pass, hazard->cause.node))
            continue;
        struct finding *finding = report(pass, node_place(hazard->cause.node),
                                         "this slice is cut from another slice, which every driver refuses");
        chain_moment(weigh(finding, hazard), hazard->cause, hazard->effect, NULL);
        chain_moment(finding, hazard->effect, hazard->cause, "its parent is itself a sub-buffer, made here");
        finding->advice = "cut it from the whole buffer, at the sum of the two origins";
    }
}

const struct rule slice_of_slice = {
    .name = "slice-of-slice",
    .level = LEVEL_ERROR,
    .summary = "A sub-buffer is cut from another sub-buffer",
    .explanation = "The driver answers -38. Where that error always ends the program and the slices become views, the\n"
                   "origins are added instead.\n"
                   "\n"
                   "```c\n"
                   "cl_mem page = clCreateSubBuffer(book, 0, CL_BUFFER_CREATE_TYPE_REGION, &page_region, &err);\n"
                   "cl_mem line = clCreateSubBuffer(page, 0, CL_BUFFER_CREATE_TYPE_REGION, &line_region, &err);\n"
                   "```\n",
    .apply = apply,
};
