/* Gives the parent and the offset to every call that had the handle, and settles whatever else names it. */
#include "direct/expression.h"
#include "direct/rules.h"
#include "direct/slice.h"
#include "facts/values/values.h"
#include "model/token.h"
#include "proofs/alignment/alignment.h"

#include <string.h>

const char *operand_offset(const struct slice *slice, const struct operand *operand)
{
    return operand->carriers->len ? carrier_offset(operand->carriers->pdata[0]) : slice->offset;
}

/* Whether a setter of the same function would do with the offset that its caller passes. */
static bool takes_carried_offset(struct pass *pass, const struct binding *binding)
{
    FOR_EACH (struct group *, group, pass->plan->groups)
        if (group->form == FORM_VIEW && list_has(group->bindings, binding))
            return false;
    return !pairing_sets_offset(pass_pairing(pass), binding);
}

/* What is written beside a call runs for all that go through it. */
static bool suits_companions(const struct slice *slice, const struct operand *operand, int slot)
{
    const char *why;
    struct pass *pass = slice->pass;
    FOR_EACH (struct binding *, other, setter_companions(pass, &operand->setter)) {
        if (setter_slot(pass->plan, other, &why) != slot)
            return false;
        if (!list_has(slice->group->bindings, other) && !(operand->carriers->len && takes_carried_offset(pass, other)))
            return false;
        offset_note_served(pass, other);
    }
    return true;
}

/* The 0 that an earlier run set beside a whole buffer, which the user has since replaced with a sub-buffer. */
static const struct node *zero_beside(struct pass *pass, const struct operand *operand)
{
    const struct binding *own = pairing_own_offset(pass_pairing(pass), operand->setter.binding);
    if (!own || operand->carriers->len)
        return NULL;
    struct setter setter = setter_of(own);
    while (node_function(setter.call) != node_function(operand->call))
        if (!setter_lift(pass, &setter))
            return NULL;
    const struct node *value = setter_buffer(&setter);
    int64_t number;
    bool is_zero = expression_is_written(value) &&
                   surely(value_constant(pass->project, setter.frame, value, &number)) && number == 0;
    return is_zero && value->expansion.begin > operand->reference->expansion.begin ? value : NULL;
}

static bool meets_alignment(const struct slice *slice, const struct operand *operand)
{
    FOR_EACH (struct kernel_parameter *, parameter, operand->setter.binding->parameters) {
        uint32_t required = required_alignment(slice->pass->project, parameter);
        if (slice->alignment < required)
            return slice_refuse(
                slice, node_place(operand->call),
                "`%s` of kernel `%s` needs an offset that is a multiple of %u, and the origin is not proven to be one",
                parameter->name, parameter->kernel->name, required);
    }
    return true;
}

static bool take_over_offset(struct removal *removal, const struct slice *slice, const struct operand *operand)
{
    const struct node *zero = zero_beside(slice->pass, operand);
    if (zero) {
        edit_replace(slice->finding, zero->spelling, slice->offset);
        removal_forget(removal, slice->finding, zero);
        return true;
    }
    FOR_EACH (struct group *, group, slice->groups)
        plan_keep_group(slice->pass->plan, group,
                        (struct obstacle){.rule = "kept-uneditable",
                                          .at = node_place(operand->call),
                                          .reason = "the program sets this argument's offset itself",
                                          .advice = "pass the parent, and add the origin to that offset"});
    return false;
}

static bool set_offset(struct removal *removal, const struct slice *slice, const struct operand *operand)
{
    struct pass *pass = slice->pass;
    const struct binding *binding = operand->setter.binding;
    struct span at = node_place(operand->call), hidden = setter_hidden(pass, binding);
    const char *why;
    int slot = setter_slot(pass->plan, binding, &why);
    if (slot < 0)
        return slice_refuse(slice, at, "%s", why);
    if (!suits_companions(slice, operand, slot))
        return slice_refuse(slice, at, "the call serves kernels whose offsets are not in one place");
    if (hidden.source)
        return slice_refuse(slice, hidden, "code that is not compiled here may set the same argument");
    if (!meets_alignment(slice, operand))
        return false;
    if (pairing_sets_offset(pass_pairing(pass), binding))
        return take_over_offset(removal, slice, operand);
    why = setter_follow(pass, slice->finding, &operand->setter, slot, operand_offset(slice, operand));
    return !why || slice_refuse(slice, at, "the offset cannot be set here: %s", why);
}

static bool name_parent(const struct slice *slice, const struct node *reference, const struct node *at)
{
    const char *parent = parent_at(slice, at);
    if (parent)
        edit_replace(slice->finding, reference->spelling, parent);
    return parent != NULL;
}

/* `sizeof handle` keeps step with the operand of its call, unless that has a long name. */
static bool settle_size(const struct slice *slice, const struct node *reference)
{
    const struct node *size = reference;
    while (size->kind != NODE_SIZEOF)
        size = size->parent;
    bool is_plain = expression_is_written(size) && node_unparen(node_child(size, 0)) == reference &&
                    span_has_word(size->spelling, "sizeof");
    FOR_EACH (struct operand *, operand, slice->operands) {
        struct span call = expression_is_written(operand->entry) ? operand->entry->spelling : operand->entry->expansion;
        if (!span_contains(call, reference->spelling))
            continue;
        const char *parent = parent_at(slice, operand->reference);
        if (!is_plain || !parent || !strpbrk(parent, "-.[(*"))
            return name_parent(slice, reference, operand->reference);
    }
    if (!is_plain)
        return slice_refuse(slice, node_place(reference), "the size of `%s` is taken in a macro", slice->handle->name);
    span_replace_keeping_comments(slice->finding, size->spelling, "sizeof(cl_mem)");
    return true;
}

/* A reference that is no operand, in a statement that does more and so stays. */
static bool settle_reference(const struct slice *slice, const struct node *reference)
{
    const struct node *outer = handle_outside(reference), *user = outer->parent;
    if (expression_is_written(reference) && !node_is_evaluated(reference))
        return settle_size(slice, reference);
    if (expression_is_written(reference) && handle_is_tested(outer) && slice_exists_at(slice, reference))
        return name_parent(slice, reference, reference);
    if (call_kind(user) != CALL_RELEASE || !expression_is_written(user) || !slice_exists_at(slice, reference))
        return slice_refuse(slice, node_place(reference), "`%s` is used here as more than an argument",
                            slice->handle->name);
    bool is_ignored = node_is_statement(user) || user->parent->op == OP_COMMA;
    span_replace_keeping_comments(slice->finding, user->spelling, is_ignored ? "(void)0" : "CL_SUCCESS");
    return true;
}

static bool is_gone(const struct removal *removal, const struct slice *slice)
{
    if (!removal_has(removal, slice->handle->definition))
        return slice_refuse(slice, slice->handle->at, "the declaration of `%s` cannot be taken out",
                            slice->handle->name);
    FOR_EACH (struct node *, creation, slice->creations) {
        if (!removal_has(removal, creation))
            return slice_refuse(slice, node_place(creation), "the statement that creates `%s` does more than that",
                                slice->handle->name);
        for (unsigned index = 0; index < call_argument_count(creation); index++) {
            const struct node *argument = call_argument_at(creation, index);
            if (argument != call_argument(creation, ROLE_REGION) && !expression_is_pure(argument))
                return slice_refuse(slice, node_place(argument), "this argument has an effect that would be lost");
        }
    }
    return true;
}

/* The same call comes once for each frame, and once for each time that a macro expands it. */
static bool repeats_earlier(const struct slice *slice, const struct operand *operand)
{
    FOR_EACH (struct operand *, other, slice->operands)
        if (other->offset && other->use->role == operand->use->role &&
            span_equal(other->offset->expansion, operand->offset->expansion) &&
            span_equal(other->offset->spelling, operand->offset->spelling))
            return other != operand;
    return false;
}

bool operands_rewrite(struct removal *removal, const struct slice *slice)
{
    if (!is_gone(removal, slice))
        return false;
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    FOR_EACH (struct node *, creation, slice->creations)
        removal_keep(removal, call_argument(creation, ROLE_MEMORY));
    FOR_EACH (struct operand *, operand, slice->operands) {
        if (list_add_once(done, operand->reference) && !name_parent(slice, operand->reference, operand->reference))
            return false;
        if (operand->setter.binding && !set_offset(removal, slice, operand))
            return false;
        if (operand->offset && !repeats_earlier(slice, operand) && !command_add_offset(slice, operand))
            return false;
    }
    FOR_EACH (struct node *, reference, slice_references(slice))
        if (!list_has(done, reference) && !removal_has(removal, reference) && !settle_reference(slice, reference))
            return false;
    return true;
}
