#include "proofs/alignment/alignment.h"
#include "proofs/alignment/offsets.h"
#include "vector/writer.h"

static bool has_unknown_element(const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct node *, declaration, parameter->declarations)
        if (declaration->type->element && declaration->type->element->kind == TYPE_OTHER)
            return true;
    return false;
}

static void explain_requirement(struct pass *pass, const struct base *base)
{
    const struct kernel_parameter *parameter = base->parameter;
    const struct access *cause = base->raised_by;
    if (cause && base->passed < base->least) {
        struct finding *finding = report(pass, cause->at, "%s cannot be rewritten, so `%s` must be aligned to %u bytes",
                                         cause->obstacle, parameter->name, base->least);
        finding->level = LEVEL_NOTE;
    } else if (base->passed < WIDEST_ALIGNMENT && base->declared == 1 && has_unknown_element(parameter)) {
        struct finding *finding =
            report(pass, parameter->at,
                   "nothing defines the element type of `%s`, so its offsets must be whole elements", parameter->name);
        finding->level = LEVEL_NOTE;
        finding->advice = "if it may be a vector, add its -D option to the kernel flags in the configuration";
    }
}

/* A twin tests a view's offset when the program runs. Nothing tests one that the host sets itself. */
static void check_setters(struct pass *pass, const struct base *base)
{
    const struct kernel_parameter *parameter = base->parameter;
    if (!parameter->partner || !base->raised_by)
        return;
    FOR_EACH (const struct binding *, binding, bindings_of(pass->project, parameter->partner)) {
        uint32_t known = binding_sets_offset(binding) ? multiple_of_binding(pass->project, binding) : FULLY_ALIGNED;
        if (known >= base->least)
            continue;
        struct finding *finding =
            report(pass, node_place(binding->argument),
                   "`%s` must be aligned to %u bytes, but this offset is only known to be a multiple of %u",
                   parameter->name, base->least, known);
        chain_add(pass->arena, finding->chain, base->raised_by->at,
                  arena_printf(pass->arena, "%s needs that", base->raised_by->obstacle));
        finding->advice = "round the offset, or declare the parameter's alignment in the configuration";
    }
}

static void apply(struct pass *pass)
{
    FOR_EACH (const struct base *, base, pass->project->alignment->bases) {
        if (!plan_offset(pass->plan, base->parameter) && !base->takes_interior)
            continue;
        explain_requirement(pass, base);
        check_setters(pass, base);
    }
}

const struct rule vector_alignment = {
    .name = "vector-alignment",
    .level = LEVEL_WARNING,
    .summary = "Reports an access that keeps its need for alignment",
    .explanation =
        "Atomics, volatile accesses, structs, and code that was not parsed have no unaligned form. Such an access\n"
        "raises the alignment that its kernel parameter requires, and a note says so. A view at a smaller offset then\n"
        "fails with `CL_MISALIGNED_SUB_BUFFER_OFFSET`, as the sub-buffer did.\n"
        "\n"
        "```c\n"
        "__kernel void count(__global uchar *header)\n"
        "{\n"
        "    atomic_inc((volatile __global int *)header); /* requires a multiple of 4 */\n"
        "}\n"
        "```\n"
        "\n"
        "Where the host sets the offset itself, nothing tests it when the program runs, so an offset that is not\n"
        "proven to meet the requirement is a warning. Round it, or declare the alignment in the configuration.\n",
    .apply = apply,
};
