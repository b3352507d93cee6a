/* An unmap whose consumers were not all searched for. */
#include "order/hazards.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_cause(pass->arena, hazards_for(pass, HAZARD_UNFOLLOWED))) {
        const struct hazard *hazard = hazards->pdata[0];
        struct finding *finding =
            report(pass, node_place(hazard->cause.node), "not every use that may follow this unmap of %s was seen",
                   quote_memory(pass, hazard->cause, hazard->cause));
        chain_add(pass->arena, finding->chain, hazard->doubt.at,
                  arena_printf(pass->arena, "the search ended here: %s", hazard->doubt.reason));
        finding->advice = "check the rest with `clmigrate run`";
    }
}

const struct rule unmap_unfollowed = {
    .name = "unmap-unfollowed",
    .level = LEVEL_NOTE,
    .summary = "The search for the uses after an unmap ended early",
    .explanation =
        "A recursion, unparsed code or the budget ended it where the note says. `clmigrate run` checks every\n"
        "unmap that a run reaches.\n",
    .apply = apply,
};
