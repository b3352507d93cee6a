#include "facts/suppression/suppression.h"
#include "kernels/own_offsets.h"
#include "proofs/alignment/alignment.h"
#include "proofs/alignment/offsets.h"
#include "vector/writer.h"

/* What a type's widest number needs, which any origin between whole numbers gives. */
static int64_t widest_scalar(const struct type *type)
{
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        return widest_scalar(type->element);
    int64_t widest = type->fields ? 1 : type->alignment;
    FOR_EACH (const struct symbol *, field, type->fields)
        widest = MAX(widest, widest_scalar(field->type));
    return widest;
}

/* A vector in a struct raises the alignment of the parameter's own element. */
static void explain_element(struct pass *pass, const struct base *base)
{
    FOR_EACH (const struct node *, declaration, base->parameter->declarations) {
        const struct type *element = declaration->type->element;
        if (!element || element_alignment(declaration) != base->least || base->least <= widest_scalar(element) ||
            base->least <= base->declared)
            continue;
        report(pass, base->parameter->at,
               "an access to a struct cannot be rewritten, so `%s` must be aligned to %u bytes", base->parameter->name,
               base->least)
            ->level = LEVEL_NOTE;
        return;
    }
}

static void explain_requirement(struct pass *pass, const struct base *base)
{
    const struct kernel_parameter *parameter = base->parameter;
    const struct access *cause = base->raised_by;
    if (cause && base->passed < base->least) {
        struct finding *finding = report(pass, cause->at, "%s cannot be rewritten, so `%s` must be aligned to %u bytes",
                                         cause->obstacle, parameter->name, base->least);
        finding->level = LEVEL_NOTE;
    } else if (base->passed < base->least) {
        explain_element(pass, base);
    }
}

/* A twin tests a view's offset when the program runs. Nothing tests one that the host sets itself. */
static void check_setters(struct pass *pass, const struct base *base)
{
    const struct kernel_parameter *parameter = base->parameter;
    const struct own_offset own = own_offset_of(pass->project->settings, parameter);
    const struct kernel_parameter *offset = own.parameter ? own.parameter : parameter->partner;
    if (!offset || !base->raised_by || base->passed >= base->least)
        return;
    FOR_EACH (const struct binding *, binding, bindings_of(pass->project, offset)) {
        bool sets_it = own.parameter ? binding->is_exact : binding_sets_offset(binding);
        uint32_t known = sets_it ? multiple_of_product(multiple_of_binding(pass->project, binding),
                                                       own.parameter ? multiple_of_constant(own.unit) : 1)
                                 : FULLY_ALIGNED;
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

/* No host can make up for an index, or for a kernel's own array. */
static void check_indices(struct pass *pass, const struct access *access)
{
    FOR_EACH (const struct reach *, reach,
              access->kind == ACCESS_FIXED && !access->is_left_alone ? access->reaches : NULL) {
        if (!access->node ||
            (reach->index >= access->need && (reach->base->parameter || offset_alignment(reach) >= access->need)))
            continue;
        report(pass, access->at, "%s", shortfall_text(pass, access, reach))->advice =
            arena_printf(pass->arena, "%s cannot be rewritten; align it, or declare the alignment in the configuration",
                         access->obstacle);
        return;
    }
}

static void apply(struct pass *pass)
{
    if (rule_is_deselected(pass->project->settings, pass->rule->name))
        return;
    const struct alignment *alignment = alignment_of(pass->project);
    FOR_EACH (const struct base *, base, alignment->bases) {
        if (!base->parameter ||
            !(plan_offset(pass->plan, base->parameter) || base->takes_interior || base->has_own_offset))
            continue;
        explain_requirement(pass, base);
        check_setters(pass, base);
    }
    FOR_EACH (const struct access *, access, alignment->accesses)
        check_indices(pass, access);
}

const struct rule vector_alignment = {
    .name = "vector-alignment",
    .level = LEVEL_WARNING,
    .summary = "Reports an access that keeps its need for alignment",
    .explanation = "Atomics, volatile accesses, structs and unparsed code have no unaligned form. A view at a smaller\n"
                   "offset fails with -13, as the sub-buffer did. Where the host sets the offset itself nothing tests\n"
                   "it, so round it or [declare its alignment](configuration.md#alignments).\n"
                   "\n"
                   "```c\n"
                   "__kernel void count(__global uchar *header)\n"
                   "{\n"
                   "    atomic_inc((volatile __global int *)header); /* requires a multiple of 4 */\n"
                   "}\n"
                   "```\n",
    .apply = apply,
};
