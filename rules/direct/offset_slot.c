/* Renumbers the setters of offsets after a kernel's signature has changed. */
#include "direct/writers.h"
#include "edit/spelling.h"
#include "model/handle.h"
#include "proofs/gate/gate.h"
#include "proofs/offsets/slots.h"

/* Where the index is written: at the call itself, or at a wrapper's. */
static struct setter outermost(struct project *project, const struct binding *binding)
{
    struct setter setter = setter_of(binding);
    while (handle_passed(project, setter.frame, setter.index) && setter_lift(project, &setter))
        continue;
    return setter;
}

static bool is_shared(struct project *project, const struct setter *setter, const struct kernel *kernel)
{
    FOR_EACH (struct binding *, other, setter_companions(project, setter))
        if (!other->is_exact || other->index != setter->binding->index ||
            ((struct kernel *)other->kernels->pdata[0])->name != kernel->name)
            return true;
    return false;
}

static void renumber(struct pass *pass, const struct stray *stray, const struct setter *setter)
{
    const struct node *index = expression_written(setter->index);
    int slot = stray->buffer->partner->index;
    struct finding *finding =
        report(pass, node_place(setter->call), "the offset of `%s` is now argument %d of kernel `%s`, not %d",
               stray->buffer->name, slot, stray->kernel->name, stray->binding->index);
    if (stray->is_certain && index && expression_is_pure(index) && !is_shared(pass->project, setter, stray->kernel))
        edit_replace(finding, index->spelling, arena_printf(pass->arena, "%d", slot));
    else
        finding->advice = "check which offset goes with which buffer; `clmigrate abi` lists the kernel's";
}

static void apply(struct pass *pass)
{
    FOR_EACH (const struct stray *, stray, stray_offsets(pass->project)) {
        struct setter setter = outermost(pass->project, stray->binding);
        if (stray->buffer && stray->buffer->partner)
            renumber(pass, stray, &setter);
        else if (stray->binding->index >= plan_argument_count(pass->plan, stray->kernel) &&
                 !expects_bad_index(pass->project, node_function(setter.call)))
            report(pass, node_place(setter.call), "kernel `%s` has no argument %d", stray->kernel->name,
                   stray->binding->index)
                ->advice =
                "if this sets an offset, the kernel may have gone back to its text from before the migration";
    }
}

const struct rule offset_slot = {
    .name = "offset-slot",
    .level = LEVEL_ERROR,
    .summary = "An offset is set at an index that it no longer has",
    .explanation = "Offsets move when a parameter is added or taken out. The setter is renumbered if each buffer is\n"
                   "followed by its offset, and reported otherwise.\n"
                   "\n"
                   "Before, when `float bias` has become parameter 2:\n"
                   "\n"
                   "```c\n"
                   "CHECK(clSetKernelArg(kernel, 2, sizeof(cl_ulong), &tile_offset));\n"
                   "CHECK(clSetKernelArg(kernel, 2, sizeof bias, &bias));\n"
                   "```\n"
                   "\n"
                   "After:\n"
                   "\n"
                   "```c\n"
                   "CHECK(clSetKernelArg(kernel, 3, sizeof(cl_ulong), &tile_offset));\n"
                   "CHECK(clSetKernelArg(kernel, 2, sizeof bias, &bias));\n"
                   "```\n",
    .apply = apply,
};
