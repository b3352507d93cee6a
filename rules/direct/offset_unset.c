/* Sets the offset to 0 wherever a buffer is given to a parameter that has one, and nothing else sets it. */
#include "direct/writers.h"
#include "proofs/offsets/pairing.h"
#include "proofs/offsets/slots.h"

static bool is_in_direct_group(struct pass *pass, const struct binding *binding)
{
    FOR_EACH (const struct value *, value, binding->values)
        if (site_of(pass->project, value) &&
            plan_group_of(pass->plan, site_of(pass->project, value))->form == FORM_DIRECT)
            return true;
    return false;
}

static bool lacks_offset(struct pass *pass, const struct binding *binding)
{
    return node_is_evaluated(binding_place(pass->project, binding)) && plan_duty(pass->plan, binding) == DUTY_DIRECT &&
           !is_in_direct_group(pass, binding) && pairing_of(pass->project, binding) < PAIRING_KEPT &&
           !binding_is_among_strays(pass->project, binding);
}

/* Whether a zero beside this call is right for all that run through it, now and when callers are added. */
static bool suits(struct pass *pass, const struct setter *setter, int slot)
{
    const char *why;
    FOR_EACH_NODE (part, setter->index)
        if (node_variable(part) && node_variable(part)->kind == SYMBOL_PARAMETER)
            return false;
    FOR_EACH (struct binding *, other, setter_companions(pass->project, setter))
        if (other != setter->binding &&
            (offset_slot_of(pass->plan, other, &why) != slot || !lacks_offset(pass, other) ||
             pairing_of(pass->project, other) != PAIRING_NONE))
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

static struct finding *report_unset(struct pass *pass, const struct node *call,
                                    const struct kernel_parameter *parameter)
{
    return report(pass, node_place(call), "`%s` of kernel `%s` is set without its offset", parameter->name,
                  parameter->kernel->name);
}

static const char *set_zero_at(struct pass *pass, const struct setter *setter, const struct kernel_parameter *parameter,
                               int slot)
{
    if (!suits(pass, setter, slot))
        return "the call also sets arguments that have no offset, or another one";
    struct finding *finding = report_unset(pass, setter->call, parameter);
    finding->advice = arena_printf(pass->arena, "set argument %d to 0 as well", slot);
    finding->binding = setter->binding;
    finding->is_quiet = plan_offset(pass->plan, parameter)->is_new;
    const char *why = write_offset_setter(pass, finding, setter, slot, NULL);
    if (why)
        g_ptr_array_set_size(pass->findings, (int)pass->findings->len - 1);
    return why;
}

/* At the innermost call where it can be done. */
static const char *set_zero(struct pass *pass, const struct binding *binding, const struct kernel_parameter *parameter,
                            GHashTable *written)
{
    const char *why;
    int slot = offset_slot_of(pass->plan, binding, &why);
    for (struct setter setter = setter_of(binding); slot >= 0;) {
        char *identity = setter_identity(pass->arena, &setter, slot);
        if (g_hash_table_contains(written, identity) || !(why = set_zero_at(pass, &setter, parameter, slot))) {
            g_hash_table_add(written, identity);
            return NULL;
        }
        if (macros_around(pass->project, setter.call).acts || !setter_lift(pass->project, &setter))
            break;
    }
    return why;
}

/* Whether the host is ahead of a stale copy of the kernel, and sets a slot that the copy is only now to get. The next
 * round, in which the copy has the offset, finds the setters that really forget it. */
static bool is_set_already(const struct plan *plan, const struct kernel_parameter *parameter)
{
    const struct offset *offset = plan_offset(plan, parameter);
    FOR_EACH (struct binding *, other, offset->is_new && offset->groups->len == 0 ? plan->project->bindings : NULL) {
        bool means_kernel = other->index == offset->slot && list_has(other->kernels, parameter->kernel);
        FOR_EACH (struct kernel *, kernel, other->kernels)
            means_kernel &= kernel->name == parameter->kernel->name;
        if (means_kernel && !other->is_memory)
            return true;
    }
    return false;
}

/* A launcher's list is written where it is called, unless it is a local table. */
static const struct node *doubtful_place(struct project *project, const struct binding *binding)
{
    const struct node *place = binding_place(project, binding);
    bool is_listed = binding->index < 0 && place == binding->call && binding->frame && binding->frame->call &&
                     binding_may_be_offset(project, binding);
    FOR_EACH_NODE (part, binding->argument)
        is_listed &= !node_variable(part) || node_is(part->parent, NODE_VA_ARG) ||
                     node_variable(part)->kind != SYMBOL_LOCAL ||
                     (part->type->kind != TYPE_ARRAY && part->type->kind != TYPE_RECORD);
    return is_listed ? binding->frame->call : place;
}

static void mend(struct pass *pass, const struct binding *binding, const struct kernel_parameter *parameter,
                 GHashTable *written)
{
    if (pairing_of(pass->project, binding) == PAIRING_DOUBTFUL) {
        report_unset(pass, doubtful_place(pass->project, binding), parameter)->advice = arena_printf(
            pass->arena,
            "an earlier launch's offset may still be set; set argument %d here too, to 0 for a whole buffer",
            plan_offset(pass->plan, parameter)->slot);
        return;
    }
    const char *why = set_zero(pass, binding, parameter, written);
    if (!why)
        return;
    struct finding *finding = report_unset(pass, binding->call, parameter);
    finding->binding = binding;
    finding->obstacle = obstacle_new(pass->arena, "kept-form", node_place(binding->call), NULL,
                                     "the offset of `%s` cannot be set here: %s", parameter->name, why);
}

static void apply(struct pass *pass)
{
    GHashTable *written = arena_text_table(pass->arena);
    FOR_EACH (struct binding *, binding, pass->project->bindings) {
        const struct kernel_parameter *parameter = parameter_with_offset(pass->plan, binding);
        if (parameter && lacks_offset(pass, binding) && !is_set_already(pass->plan, parameter))
            mend(pass, binding, parameter, written);
    }
}

const struct rule offset_unset = {
    .name = "offset-unset",
    .level = LEVEL_ERROR,
    .summary = "A buffer is set without its offset",
    .explanation =
        "Arguments persist between launches, so a stale offset makes the kernel use the wrong bytes, with no\n"
        "error. The offset is set to 0, or the setter is reported if an earlier offset may be meant to stay.\n"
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
