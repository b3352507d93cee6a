/* Sets the offset to 0 wherever a buffer is given to a parameter that has one, and nothing else sets it. */
#include "direct/expression.h"
#include "direct/rules.h"
#include "direct/setter.h"

static const char served_key;

void offset_note_served(struct pass *pass, const struct binding *binding)
{
    list_add_once(table_list(pass->arena, pass->shared, &served_key), binding);
}

static bool is_in_direct_group(const struct plan *plan, const struct binding *binding)
{
    FOR_EACH (struct group *, group, plan->groups)
        if (group->form == FORM_DIRECT && list_has(group->bindings, binding))
            return true;
    return false;
}

static bool needs_zero(struct pass *pass, const struct binding *binding)
{
    return node_is_evaluated(pairing_place(pass_pairing(pass), binding)) &&
           plan_duty(pass->plan, binding) == DUTY_DIRECT && !is_in_direct_group(pass->plan, binding) &&
           !pairing_sets_offset(pass_pairing(pass), binding) &&
           !list_has(g_hash_table_lookup(pass->shared, &served_key), binding);
}

/* Whether a zero beside this call is right for all that run through it, now and when callers are added. */
static bool suits(struct pass *pass, const struct setter *setter, int slot)
{
    const char *why;
    FOR_EACH_NODE (part, setter->index)
        if (node_variable(part) && node_variable(part)->kind == SYMBOL_PARAMETER)
            return false;
    FOR_EACH (struct binding *, other, setter_companions(pass, setter))
        if (other != setter->binding && (setter_slot(pass->plan, other, &why) != slot || !needs_zero(pass, other)))
            return false;
    return true;
}

static const struct kernel_parameter *parameter_with_offset(const struct plan *plan, const struct binding *binding)
{
    FOR_EACH (struct kernel_parameter *, parameter, binding->parameters)
        if (plan_offset(plan, parameter))
            return parameter;
    return NULL;
}

static const char *set_zero_at(struct pass *pass, const struct setter *setter, const struct kernel_parameter *parameter,
                               int slot)
{
    if (!suits(pass, setter, slot))
        return "the call also sets arguments that have no offset, or another one";
    struct finding *finding = report(pass, node_place(setter->call), "`%s` of kernel `%s` is set without its offset",
                                     parameter->name, parameter->kernel->name);
    finding->advice = arena_printf(pass->arena, "set argument %d to 0 as well", slot);
    finding->binding = setter->binding;
    finding->is_quiet = plan_offset(pass->plan, parameter)->is_new;
    const char *why = setter_follow(pass, finding, setter, slot, NULL);
    /* With no edit, it repeats what another unit or frame has found. */
    if (why || finding->edits->len == 0)
        g_ptr_array_remove(pass->findings, finding);
    return why;
}

/* At the innermost call where it can be done. */
static const char *set_zero(struct pass *pass, const struct binding *binding, const struct kernel_parameter *parameter)
{
    const char *why;
    int slot = setter_slot(pass->plan, binding, &why);
    struct setter setter = setter_of(binding);
    while (slot >= 0 && (why = set_zero_at(pass, &setter, parameter, slot)) && setter_lift(pass, &setter))
        continue;
    return why;
}

/* Whether the host is ahead of a stale copy of the kernel, and sets a slot that the copy is only now to get. The next
 * round, in which the copy has the offset, finds the setters that really forget it. */
static bool is_set_already(const struct plan *plan, const struct kernel_parameter *parameter)
{
    const struct offset *offset = plan_offset(plan, parameter);
    FOR_EACH (struct binding *, other, offset->is_new ? plan->project->bindings : NULL) {
        bool means_kernel = other->index == offset->slot && list_has(other->kernels, parameter->kernel);
        FOR_EACH (struct kernel *, kernel, other->kernels)
            means_kernel &= kernel->name == parameter->kernel->name;
        if (means_kernel && !other->is_memory && offset->groups->len == 0)
            return true;
    }
    return false;
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct binding *, binding, pass->project->bindings) {
        const struct kernel_parameter *parameter = parameter_with_offset(pass->plan, binding);
        bool is_due = parameter && needs_zero(pass, binding) && !is_set_already(pass->plan, parameter);
        const char *why = is_due ? set_zero(pass, binding, parameter) : NULL;
        if (why)
            plan_refuse_duty(
                pass->plan, binding,
                (struct obstacle){.rule = KEPT_NOT_DIRECT,
                                  .at = node_place(binding->call),
                                  .reason = arena_printf(pass->arena, "the offset of `%s` cannot be set here: %s",
                                                         parameter->name, why)});
    }
}

const struct rule offset_unset = {
    .name = "offset-unset",
    .level = LEVEL_ERROR,
    .summary = "A buffer is set without its offset",
    .explanation =
        "Kernel arguments persist between launches. If a kernel last ran on a tile and is then given a whole buffer, "
        "the tile's offset is still set, and the kernel reads and writes the wrong bytes without any error. So "
        "whoever sets a buffer also sets its offset, to 0 for a whole or NULL buffer.\n"
        "\n"
        "An offset that the program sets itself is left alone, whether that is before the buffer, after it, once for "
        "a loop, or in another function.\n"
        "\n"
        "Before:\n"
        "\n"
        "```c\n"
        "CHECK(clSetKernelArg(kernel, 0, sizeof image, &image));\n"
        "```\n"
        "\n"
        "After:\n"
        "\n"
        "```c\n"
        "cl_ulong no_offset = 0;\n"
        "CHECK(clSetKernelArg(kernel, 0, sizeof image, &image));\n"
        "CHECK(clSetKernelArg(kernel, 2, sizeof(cl_ulong), &no_offset));\n"
        "```\n",
    .apply = apply,
};
