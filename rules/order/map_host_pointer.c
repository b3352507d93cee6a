/* The host's use of the memory behind a CL_MEM_USE_HOST_PTR buffer, with no map or wait. */
#include "order/hazards.h"
#include "proofs/ordering/action.h"

static const char *describe(struct pass *pass, const struct hazard *hazard)
{
    struct action access = action_of(pass->project, hazard->effect.node);
    const char *memory = quote_accessed(pass, hazard->effect, hazard->cause),
               *command = command_noun(hazard->cause.node),
               *verb = access.frees    ? "frees"
                       : access.writes ? "writes"
                                       : "reads";
    const char *when =
        hazard->kind == HAZARD_HOST_PENDING
            ? arena_printf(pass->arena, "with no map or wait, while %s may be using it", command)
        : hazard->kind == HAZARD_HOST_STALE
            ? arena_printf(pass->arena, "with no map, after %s has written the buffer", command)
            : arena_printf(pass->arena, "%sbefore %s uses the buffer", access.frees ? "" : "with no map, ", command);
    return arena_printf(pass->arena, "the host %s %s, the memory of a CL_MEM_USE_HOST_PTR buffer, %s", verb, memory,
                        when);
}

static const char *describe_gone(struct pass *pass, const struct hazard *hazard)
{
    return arena_printf(pass->arena,
                        "%s uses a CL_MEM_USE_HOST_PTR buffer after the life of its memory, `%s`, has ended",
                        command_noun(hazard->effect.node), hazard->cause.node->symbol->name);
}

static void apply(struct pass *pass)
{
    static const struct mistake GONE = {
        .kind = HAZARD_HOST_GONE,
        .describe = describe_gone,
        .at_effect = "the command is enqueued here",
        .at_cause = "the memory is declared here",
        .advice = "keep the memory as long as the buffer, or use CL_MEM_COPY_HOST_PTR",
    };
    report_mistakes(pass, &GONE);

    /* An access that is too early is also stale, and is told once. */
    GPtrArray *all = arena_list(pass->arena);
    for (enum hazard_kind kind = HAZARD_HOST_PENDING; kind <= HAZARD_HOST_UNSENT; kind++)
        g_ptr_array_extend(all, (GPtrArray *)hazards_for(pass, kind), NULL, NULL);
    FOR_EACH (GPtrArray *, hazards, hazards_by_access(pass->arena, all)) {
        const struct hazard *hazard = hazard_to_show(hazards);
        struct finding *finding =
            report_effect(pass, hazard, describe(pass, hazard), "the access is here", "the buffer is used here");
        finding->advice = action_of(pass->project, hazard->effect.node).frees
                              ? "free it after the buffer's last command is complete"
                              : "map the buffer around the access";
    }
}

const struct rule map_host_pointer = {
    .name = "map-host-pointer",
    .level = LEVEL_WARNING,
    .summary = "The memory behind a CL_MEM_USE_HOST_PTR buffer is used with no map or wait",
    .explanation = "A device may work on a copy, which only a map brings back and only an unmap or a write renews;\n"
                   "`clFinish` does neither. The memory must also outlive every command on the buffer.\n"
                   "\n"
                   "```c\n"
                   "cl_mem terrain = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof heights, heights, &err);\n"
                   "raise_terrain(queue, terrain);\n"
                   "clFinish(queue);\n"
                   "printf(\"%d\\n\", heights[0]);  /* stale on a discrete GPU: map `terrain` first */\n"
                   "```\n",
    .apply = apply,
};
