/* kernel-drift: copies of a kernel that do not agree on where an offset is. */
#include "edit/embedding.h"
#include "proofs/gate/gate.h"
#include "rule.h"

static const struct kernel_parameter *differing_copy(const struct plan *plan, const struct offset *offset)
{
    const struct kernel_parameter *parameter = offset->parameter;
    const struct kernel *kernel = parameter->kernel;
    FOR_EACH (const struct kernel_parameter *, tied, parameter->tied) {
        const struct offset *other = plan_offset(plan, tied);
        if (other && kernels_should_agree(kernel, tied->kernel) &&
            span_compare(embedding_locate(tied->at), embedding_locate(parameter->at)) < 0 &&
            (other->slot != offset->slot || tied->index != parameter->index))
            return tied;
    }
    return NULL;
}

static void apply(struct pass *pass)
{
    const struct kernel *last = NULL;
    FOR_EACH (const struct offset *, offset, pass->plan->offsets) {
        const struct kernel_parameter *parameter = offset->parameter;
        const struct kernel_parameter *copy = parameter->kernel == last ? NULL : differing_copy(pass->plan, offset);
        if (!copy)
            continue;
        last = parameter->kernel;
        struct finding *finding =
            report(pass, parameter->at, "copies of kernel `%s` differ: here `%s` is argument %d, and its offset %d",
                   last->name, parameter->name, parameter->index, offset->slot);
        finding->advice = "make the parameter lists the same, or generate the copy again";
        chain_add(
            pass->arena, finding->chain, copy->at,
            arena_printf(pass->arena, "here they are %d and %d", copy->index, plan_offset(pass->plan, copy)->slot));
    }
}

const struct rule kernel_drift = {
    .name = "kernel-drift",
    .level = LEVEL_WARNING,
    .summary = "Copies of a kernel have a buffer or its offset in different slots",
    .explanation =
        "The usual cause is a generated header that was not made again after its kernel changed. Which copy\n"
        "is right cannot be known, so this is only reported.\n",
    .apply = apply,
};
