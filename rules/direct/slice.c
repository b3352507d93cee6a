/* Recognises a group as local variables, and follows each setter and command back to the variable that it is given. */
#include "direct/slice.h"

#include "analysis/alignment/alignment.h"
#include "analysis/flow/libraries.h"
#include "analysis/link/link.h"
#include "direct/expression.h"
#include "direct/rules.h"

bool slice_refuse(const struct slice *slice, struct span at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_adopt(slice->pass->arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    plan_refuse_group(slice->pass->plan, slice->group,
                      (struct obstacle){.rule = KEPT_NOT_DIRECT, .at = at, .reason = reason});
    return false;
}

const GPtrArray *slice_references(const struct slice *slice)
{
    return link_references(slice->pass->project, slice->function->unit, slice->handle);
}

bool slice_exists_at(const struct slice *slice, const struct node *node)
{
    FOR_EACH (struct node *, reset, slice->resets)
        if (control_reaches(slice->control, reset, node, slice->creations))
            return false;
    return node_function(node) == slice->function && !control_reaches(slice->control, NULL, node, slice->creations);
}

struct slice *slice_named(const GPtrArray *slices, const struct node *node)
{
    const struct symbol *variable = node_is(node, NODE_VARIABLE) ? node->symbol : node_variable(handle_inside(node));
    FOR_EACH (struct slice *, slice, slices)
        if (slice->handle == variable)
            return slice;
    return NULL;
}

/* The local variable that a creation initialises or is assigned to. */
static struct symbol *handle_of(const struct node *creation)
{
    const struct node *user = handle_outside(creation)->parent;
    struct symbol *handle = node_is(user, NODE_VARIABLE) ? user->symbol : node_variable(assignment_target(user));
    if (!handle || handle->kind != SYMBOL_LOCAL || node_function(handle->definition) != node_function(creation))
        return NULL;
    bool is_alias = handle->type->kind == TYPE_REFERENCE && user != handle->definition;
    bool fits =
        call_is_binding(creation) ? type_is_class(handle->type, "cl::Buffer") : type_is_handle(handle->type, "_cl_mem");
    return fits && !is_alias ? handle : NULL;
}

static bool add_creation(struct slice model, GPtrArray *slices, const struct site *site, struct node *creation)
{
    struct pass *pass = model.pass;
    model.handle = handle_of(creation);
    if (!expression_is_written(creation) || !span_contains(creation->spelling, site->at))
        return slice_refuse(&model, site->at, "the sub-buffer is created by a macro");
    if (!model.handle)
        return slice_refuse(&model, site->at, "the sub-buffer is not held in a local variable");

    struct slice *slice = slice_named(slices, model.handle->definition);
    if (!slice) {
        slice = ARENA_NEW(pass->arena, struct slice);
        *slice = model;
        slice->function = node_function(creation);
        slice->control = control_of(pass->project, slice->function);
        slice->creations = arena_list(pass->arena);
        slice->resets = arena_list(pass->arena);
        slice->operands = arena_list(pass->arena);
        slice->alignment = UINT32_MAX;
        g_ptr_array_add(slices, slice);
    }
    g_ptr_array_add(slice->creations, creation);
    slice->alignment = MIN(slice->alignment, origin_alignment(pass->project, site));
    return true;
}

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

static bool add_operand(const struct slice *model, const GPtrArray *slices, struct operand operand)
{
    struct slice *slice = slice_named(slices, operand.reference);
    operand.reference = handle_inside(operand.reference);
    if (!expression_is_written(operand.reference))
        return slice_refuse(slice, node_place(operand.call), "`%s` is named inside a macro's definition",
                            slice->handle->name);
    if (!slice_exists_at(slice, operand.reference))
        return slice_refuse(slice, node_place(operand.reference), "`%s` may hold no sub-buffer here",
                            slice->handle->name);
    struct operand *copy = ARENA_NEW(model->pass->arena, struct operand);
    *copy = operand;
    g_ptr_array_add(slice->operands, copy);
    return true;
}

static bool add_binding(const struct slice *model, const GPtrArray *slices, const struct binding *binding)
{
    struct setter setter = setter_of(binding);
    while (!slice_named(slices, setter_buffer(&setter)))
        if (!setter.value || !only_passes_on(model, setter.value) || !setter_lift(model->pass, &setter))
            return slice_refuse(model, node_place(setter.call),
                                "the sub-buffer is copied, or given to a function that does more than set it");
    return add_operand(model, slices,
                       (struct operand){.reference = setter_buffer(&setter), .setter = setter, .call = setter.call});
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
    if (!use->known && library_operand(project, use->call, use->argument, &library)) {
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
    for (const struct frame *frame = use->frame; !slice_named(slices, operand.reference); frame = frame->caller) {
        struct node *buffer = expression_passed(project, frame, operand.reference);
        struct node *offset = operand.offset ? offset_passed(project, frame, operand.offset) : NULL;
        if (!buffer || (operand.offset && !offset) || !only_passes_on(model, operand.reference))
            return slice_refuse(model, node_place(operand.call),
                                "the sub-buffer is copied, or given to a function that takes no offset");
        operand.reference = buffer;
        operand.offset = offset;
        operand.call = frame->call;
    }
    return add_operand(model, slices, operand);
}

static bool is_creation_of(const struct slice *slice, const struct node *value)
{
    return list_has(slice->creations, handle_inside(value));
}

/* Lists the resets, and rules out early what no later step could rewrite. */
static bool survey(struct slice *slice)
{
    const char *name = slice->handle->name;
    struct span hidden = hidden_word(slice->pass->project, slice->function, name);
    if (hidden.source)
        return slice_refuse(slice, hidden, "`%s` is also used in code that is not compiled here", name);
    if (!is_creation_of(slice, node_child(slice->handle->definition, 0)))
        g_ptr_array_add(slice->resets, slice->handle->definition);
    FOR_EACH (struct node *, reference, slice_references(slice)) {
        struct node *outer = handle_outside(reference), *user = outer->parent;
        if (node_function(reference) != slice->function)
            return slice_refuse(slice, node_place(reference), "`%s` is captured by a lambda", name);
        if (assignment_target(user) == outer && !is_creation_of(slice, assignment_value(user)))
            g_ptr_array_add(slice->resets, user);
        else if (assignment_value(user) == outer || user->kind == NODE_RETURN || user->kind == NODE_VARIABLE ||
                 user->kind == NODE_ENTRY || user->kind == NODE_LIST)
            return slice_refuse(slice, node_place(reference), "`%s` is %s", name,
                                user->kind == NODE_RETURN ? "returned" : "stored");
    }
    return true;
}

static bool find_in_group(const struct slice *model, GPtrArray *slices)
{
    FOR_EACH (struct site *, site, model->group->sites)
        FOR_EACH (struct node *, creation, site->calls)
            if (!add_creation(*model, slices, site, creation))
                return false;
    FOR_EACH (struct slice *, slice, slices)
        if (!survey(slice))
            return false;
    FOR_EACH (struct binding *, binding, model->group->bindings)
        if (!add_binding(model, slices, binding))
            return false;
    FOR_EACH (struct use *, use, model->group->uses)
        if (call_kind(use->call) != CALL_RELEASE && !add_use(model, slices, use))
            return false;
    FOR_EACH (struct slice *, slice, slices)
        if (slice->operands->len == 0)
            return slice_refuse(slice, node_place(slice->creations->pdata[0]),
                                "`%s` is given to no kernel or command here", slice->handle->name);
    return true;
}

bool slices_find(struct pass *pass, struct group *group, GPtrArray *slices)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    if (!find_in_group(&(struct slice){.pass = pass, .group = group}, found))
        return false;
    FOR_EACH (struct slice *, slice, found)
        if (!parent_outlives(slice))
            return false;
    list_merge(slices, found);
    return true;
}
