/* Follows each setter and command of a group out through its wrappers, to the variable that it is given.
 *
 * The edit is made as far out as the wrappers pass on what it needs. Any function beyond that carries the offset in a
 * new parameter. How far that is depends on the wrappers alone, so all their callers agree on it. */
#include "direct/expression.h"
#include "direct/slice.h"
#include "facts/flow/libraries.h"
#include "facts/link/link.h"

static bool is_on_way_to(const struct node *call, const struct node *end, const struct frame *frame)
{
    for (; call != end && frame; frame = frame->caller)
        end = frame->call;
    return call == end;
}

/* Whether a call is one of the group's setters and commands, or leads to one. */
static bool is_group_call(const struct group *group, const struct node *call)
{
    FOR_EACH (struct binding *, binding, group->bindings)
        if (is_on_way_to(call, binding->call, binding->frame))
            return true;
    FOR_EACH (struct use *, use, group->uses)
        if (is_on_way_to(call, use->call, use->frame) && call_kind(use->call) != CALL_RELEASE)
            return true;
    return false;
}

/* A wrapper is given the parent in the handle's place, so it must do nothing with it but pass it on. */
static bool only_passes_on(const struct slice *model, const struct node *value)
{
    struct project *project = model->pass->project;
    const struct symbol *parameter =
        node_variable(handle_inside(node_address_of(value) ? node_address_of(value) : value));
    if (!parameter)
        return false;
    FOR_EACH (struct node *, reference, link_references(project, value->unit, parameter)) {
        const struct node *outer = handle_outside(reference);
        if (node_address_of(outer->parent))
            outer = handle_outside(outer->parent);
        if (node_is_evaluated(reference) && !handle_is_tested(outer) && !is_group_call(model->group, outer->parent))
            return false;
    }
    return !hidden_word(project, value, parameter->name).source;
}

/* Goes on from the call that is edited to the slice's own function. */
static bool carry_out(const struct slice *model, const GPtrArray *slices, struct operand *operand,
                      const struct frame *frame)
{
    struct project *project = model->pass->project;
    operand->entry = operand->call;
    for (; !slice_named(slices, operand->reference); frame = frame->caller) {
        struct node *passed = expression_passed(project, frame, operand->reference);
        if (!passed || !only_passes_on(model, operand->reference))
            return slice_refuse(model, node_place(operand->entry),
                                "the sub-buffer gets here through another variable, a pointer or a generic launcher");
        const struct symbol *parameter = node_variable(handle_inside(operand->reference));
        if (!carrier_fits(project, parameter))
            return slice_refuse(model, node_place(frame->call), "`%s` cannot be given a parameter for the offset",
                                frame->function->symbol->name);
        g_ptr_array_add(operand->carriers, (void *)parameter);
        operand->reference = passed;
        operand->entry = frame->call;
    }
    return true;
}

static bool add_operand(const struct slice *model, const GPtrArray *slices, struct operand found,
                        const struct frame *frame)
{
    struct operand *operand = ARENA_NEW(model->pass->arena, struct operand);
    *operand = found;
    operand->carriers = arena_list(model->pass->arena);
    if (!carry_out(model, slices, operand, frame))
        return false;

    struct slice *slice = slice_named(slices, operand->reference);
    const char *name = slice->handle->name;
    operand->reference = handle_inside(operand->reference);
    if (!expression_is_written(operand->reference))
        return slice_refuse(slice, node_place(operand->entry), "`%s` is named inside a macro's definition", name);
    if (!slice_exists_at(slice, operand->reference))
        return slice_refuse(slice, node_place(operand->reference), "`%s` may hold no sub-buffer here", name);
    g_ptr_array_add(slice->operands, operand);
    return true;
}

static bool add_binding(const struct slice *model, const GPtrArray *slices, const struct binding *binding)
{
    struct setter setter = setter_of(binding), outer = setter;
    while (!slice_named(slices, setter_buffer(&setter)) && only_passes_on(model, setter.value) &&
           setter_lift(model->pass, &outer) && outer.value && (outer.kernel || outer.is_generic))
        setter = outer;
    struct operand operand = {.reference = setter_buffer(&setter), .setter = setter, .call = setter.call};
    return add_operand(model, slices, operand, setter.frame);
}

static bool takes_offset(enum call_kind kind)
{
    return kind == CALL_READ || kind == CALL_WRITE || kind == CALL_COPY || kind == CALL_FILL || kind == CALL_MAP ||
           kind == CALL_READ_RECT || kind == CALL_WRITE_RECT || kind == CALL_COPY_RECT || kind == CALL_IMAGE_TRANSFER;
}

static bool find_offset(struct project *project, struct operand *operand)
{
    const struct use *use = operand->use;
    struct library_operand library;
    if (!use->known && library_operand(project, use->call, use->argument, &library) && library.unit) {
        operand->offset = library.offset;
        operand->unit = library.unit;
    } else if (use->known && takes_offset(use->known->kind)) {
        operand->offset =
            known_argument(use->known, use->call, use->role == ROLE_TARGET ? ROLE_TARGET_OFFSET : ROLE_OFFSET);
    }
    return operand->offset || (use->known && use->known->kind == CALL_UNMAP);
}

/* A wrapper's offset must be a parameter that it uses for nothing else. */
static struct node *offset_passed(struct project *project, const struct frame *frame, const struct node *offset)
{
    struct node *passed = expression_passed(project, frame, offset);
    return passed && link_references(project, offset->unit, node_variable(offset))->len == 1 && offset->type->size >= 8
               ? passed
               : NULL;
}

static bool add_use(const struct slice *model, const GPtrArray *slices, const struct use *use)
{
    struct project *project = model->pass->project;
    struct operand operand = {.reference = use->argument, .use = use, .call = use->call, .unit = 1};
    if (!find_offset(project, &operand))
        return slice_refuse(model, node_place(use->call), "`%s` takes no offset",
                            use->call->symbol ? use->call->symbol->name : "the call");
    const struct frame *frame = use->frame;
    for (; !slice_named(slices, operand.reference); frame = frame->caller) {
        struct node *buffer = expression_passed(project, frame, operand.reference);
        struct node *offset = operand.offset ? offset_passed(project, frame, operand.offset) : NULL;
        if (!buffer || (operand.offset && !offset) || !only_passes_on(model, operand.reference))
            break;
        operand.reference = buffer;
        operand.offset = offset;
        operand.call = frame->call;
    }
    return add_operand(model, slices, operand, frame);
}

/* assert() also has its argument under sizeof, where it follows the copy that is evaluated. */
static bool runs(const struct node *call, const struct frame *frame)
{
    for (; frame && frame->call && node_is_evaluated(call); frame = frame->caller)
        call = frame->call;
    return node_is_evaluated(call);
}

bool operands_trace(const struct slice *model, const GPtrArray *slices)
{
    FOR_EACH (struct binding *, binding, model->group->bindings)
        if (runs(binding->call, binding->frame) && !add_binding(model, slices, binding))
            return false;
    FOR_EACH (struct use *, use, model->group->uses)
        if (runs(use->call, use->frame) && call_kind(use->call) != CALL_RELEASE && !add_use(model, slices, use))
            return false;
    return true;
}
