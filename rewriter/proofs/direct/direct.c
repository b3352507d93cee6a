/* Finds the variable of each creation, and runs the steps on it. */
#include "edit/spelling.h"
#include "facts/link/link.h"
#include "facts/status/failed_call.h"
#include "facts/values/flags.h"
#include "model/directive.h"
#include "model/handle.h"
#include "proofs/direct/steps.h"
#include "proofs/view/api_access.h"

enum { REGION_TYPE = 0x1220, TYPE_POSITION = 2, DEVICE_READ_WRITE = 1, DEVICE_WRITE_ONLY = 2 };

bool slice_refuse(struct project *project, struct local_slice *slice, const struct node *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    slice->obstacle = obstacle_new(project->arena, "kept-form", node_place(at), NULL, "%s", reason);
    return false;
}

struct symbol *handle_of(const struct node *creation)
{
    const struct node *user = handle_outside(creation)->parent;
    struct symbol *handle = node_is(user, NODE_VARIABLE) ? user->symbol : node_variable(assignment_target(user));
    if (!handle || handle->kind != SYMBOL_LOCAL || node_function(handle->definition) != node_function(creation))
        return NULL;
    bool is_alias = handle->type->kind == TYPE_REFERENCE && user != handle->definition;
    bool fits = call_is_binding(creation)
                    ? g_str_equal(type_referent(handle->type)->name, "cl::Buffer")
                    : type_is_handle(handle->type, "_cl_mem") && handle->type->kind == TYPE_POINTER;
    return fits && !is_alias ? handle : NULL;
}

static bool is_region(const struct type *type)
{
    type = type_referent(type);
    return type && type->kind == TYPE_RECORD && g_str_has_suffix(type->name, "cl_buffer_region");
}

const struct node *literal_origin(const struct node *creation)
{
    const struct node *list = node_bare(node_address_of(call_argument(creation, ROLE_REGION)));
    for (unsigned index = 0; node_is(list, NODE_LIST) && index < list->count; index++)
        if (list->children[index]->kind == NODE_ENTRY && g_str_equal(list->children[index]->symbol->name, "origin"))
            return node_child(list->children[index], 0);
    return NULL;
}

bool creation_is_alone(const struct node *creation)
{
    const struct node *user = handle_outside(creation)->parent, *statement = statement_of(creation).first;
    return creation->place == PLACE_FILE && statement &&
           (user->kind == NODE_VARIABLE ? user->parent == statement && statement->count == 1 : user == statement);
}

/* Whether a creation runs exactly once each time that its statement does, and before all else that has an effect. */
static bool runs_first(const struct node *creation)
{
    struct statement statement = statement_of(creation);
    for (const struct node *node = creation; statement.first; node = node->parent) {
        if (node == statement.first)
            return true;
        const struct node *user = node->parent;
        unsigned position = node_position(node);
        bool is_chosen =
            user->kind == NODE_CHOICE || user->kind == NODE_SWITCH || user->op == OP_AND || user->op == OP_OR;
        if (!statement_holds(statement, user) || (is_chosen && position > 0) ||
            (user->kind == NODE_IF && position > 1) || user->kind == NODE_FOR || user->kind == NODE_WHILE ||
            user->kind == NODE_FOR_RANGE || (user->kind == NODE_DO && !node_is_null(user->children[1])))
            return false;
        while (position-- > 0)
            if (node_has_effects(user->children[position]))
                return false;
    }
    return false;
}

/* The host's access flags are checked by each transfer, and only an object can remember them. */
static bool has_plain_flags(struct project *project, const struct node *creation)
{
    FOR_EACH (const struct frame *, frame, flow_frames(project, creation)) {
        uint64_t flags;
        if (!plain_number(project, frame, call_argument(creation, ROLE_FLAGS), &flags) ||
            (flags && flags != DEVICE_READ_WRITE && flags != DEVICE_WRITE_ONLY && flags != MEM_READ_ONLY))
            return false;
    }
    return true;
}

static bool has_plain_region(const struct node *creation)
{
    const struct node *region = node_bare(call_argument(creation, ROLE_REGION)), *object = node_address_of(region);
    const struct node *type = call_argument_at(creation, TYPE_POSITION);
    if (!type || !type->has_value || type->value != REGION_TYPE || !expression_is_written(region) ||
        !is_region(object ? object->type : region->type->element))
        return false;
    return node_is(node_bare(object), NODE_LIST) ? expression_is_written(literal_origin(creation))
                                                 : !object || expression_is_written(object);
}

static bool can_check(struct project *project, const struct node *creation)
{
    FOR_EACH (const struct program *, program, creation->unit->programs)
        if (!can_call_by_name(project, program, "clGetMemObjectInfo") ||
            !can_call_by_name(project, program, "clRetainMemObject"))
            return false;
    return true;
}

/* Otherwise some build would warn that the offset is not used. */
static bool is_used_in_every_build(const struct local_slice *slice)
{
    FOR_EACH (const struct operand *, operand, slice->operands)
        if ((operand->offset || operand->setter.binding) &&
            branch_is_within(branch_around(slice->handle->definition->expansion),
                             branch_around(operand->call->expansion)))
            return true;
    return false;
}

static bool check_creation(struct project *project, struct local_slice *slice, const struct node *creation)
{
    bool is_method = call_is_binding(creation);
    const struct token *dot =
        is_method && creation->name.source ? token_before(creation->name.source, creation->name.begin) : NULL;
    if (!expression_is_written(creation) || !span_contains(creation->spelling, creation->name))
        return slice_refuse(project, slice, creation, "the sub-buffer is created by a macro");
    if (!creation->symbol || !creation->symbol->is_system || call_is_twin(creation) || !can_check(project, creation) ||
        (is_method && !token_is_any(dot, ". ->")))
        return slice_refuse(project, slice, creation, "the sub-buffer is not created by a plain call of OpenCL");
    for (unsigned index = 0; index < call_argument_count(creation); index++) {
        const struct node *argument = call_argument_at(creation, index);
        if (!expression_is_pure(argument) ||
            (argument->kind != NODE_DEFAULT && index > 0 && !expression_is_written(argument)))
            return slice_refuse(project, slice, argument, "this argument has an effect, or is put together by a macro");
    }
    if (!has_plain_region(creation))
        return slice_refuse(project, slice, creation, "the origin cannot be read from this region");
    if (!has_plain_flags(project, creation))
        return slice_refuse(project, slice, creation, "its flags may restrict the host's access");
    if (values_have(flow_values(project, NULL, call_argument(creation, ROLE_MEMORY)), VALUE_SLICE))
        return slice_refuse(project, slice, creation, "the parent may itself be a sub-buffer");
    return true;
}

/* A program that goes on to use the handle was given NULL, and must not be given the parent. */
static bool failure_may_reach_operand(struct project *project, const struct local_slice *slice,
                                      const struct node *creation)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    FOR_EACH (const struct operand *, operand, slice->operands)
        g_ptr_array_add(uses, operand->reference);
    return failure_may_reach(project, creation, &(struct held_handle){slice->handle, slice->creations, uses});
}

/* The offset is set after a creation that stands alone. Before any other, it would be wrong if the creation failed. */
static bool check_placement(struct project *project, struct local_slice *slice, const struct node *creation)
{
    bool outlives = failure_may_reach_operand(project, slice, creation);
    slice->outlives_failure |= outlives;
    bool may_keep_old = call_is_binding(creation) && !node_within(creation, slice->handle->definition);
    return creation_is_alone(creation) || (runs_first(creation) && !outlives && !may_keep_old) ||
           slice_refuse(project, slice, creation, "the statement that creates `%s` does more than that",
                        slice->handle->name);
}

static void add_creation(struct project *project, struct local_slice *slice, struct node *value)
{
    value = handle_inside(value);
    if (call_kind(value) != CALL_CREATE_SLICE || !node_is_evaluated(value))
        return;
    g_ptr_array_add(slice->creations, value);
    FOR_EACH (const struct value *, made, flow_values(project, NULL, value))
        if (site_of(project, made))
            list_add_once(slice->sites, site_of(project, made));
}

static bool prove_slice(struct project *project, struct local_slice *slice)
{
    const struct node *definition = slice->handle->definition;
    add_creation(project, slice, node_child(definition, 0));
    FOR_EACH (struct node *, reference, link_references(project, definition->unit, slice->handle)) {
        const struct node *outer = handle_outside(reference), *user = outer->parent;
        if (assignment_target(user) == outer)
            add_creation(project, slice, assignment_value(user));
        else if (assignment_value(user) == outer || user->kind == NODE_RETURN || user->kind == NODE_VARIABLE ||
                 user->kind == NODE_ENTRY || user->kind == NODE_LIST)
            return slice_refuse(project, slice, reference, "`%s` is %s", slice->handle->name,
                                user->kind == NODE_RETURN ? "returned" : "stored");
    }
    if (statement_of(definition).first != definition->parent || !node_is(definition->parent->parent, NODE_BLOCK))
        return slice_refuse(project, slice, definition, "no offset can be declared beside `%s`", slice->handle->name);
    FOR_EACH (const struct node *, creation, slice->creations)
        if (!check_creation(project, slice, creation))
            return false;
    if (!find_operands(project, slice) || !survey_mentions(project, slice))
        return false;
    if (!is_used_in_every_build(slice))
        return slice_refuse(project, slice, definition, "`%s` is not given to a kernel or a transfer in every build",
                            slice->handle->name);
    FOR_EACH (const struct node *, creation, slice->creations)
        if (!check_placement(project, slice, creation))
            return false;
    slice->needless = statements_without_handle(project, slice);
    return true;
}

const struct local_slice *local_slice_of(struct project *project, const struct node *creation)
{
    static const char question;
    struct symbol *handle = handle_of(creation);
    void **slot = project_memo(project, (struct memo_key){.question = &question, .first = handle});
    if (*slot || !handle)
        return *slot;
    struct arena *arena = project->arena;
    struct local_slice *slice = *slot = ARENA_NEW(arena, struct local_slice);
    *slice = (struct local_slice){.handle = handle,
                                  .function = node_function(creation),
                                  .sites = arena_list(arena),
                                  .creations = arena_list(arena),
                                  .operands = arena_list(arena),
                                  .resets = arena_list(arena),
                                  .releases = arena_list(arena)};
    prove_slice(project, slice);
    return slice;
}

struct obstacle *prove_direct(struct project *project, const struct group *group)
{
    FOR_EACH (const struct site *, site, group->sites) {
        FOR_EACH (const struct node *, creation, site->calls) {
            const struct local_slice *slice = local_slice_of(project, creation);
            if (!slice)
                return obstacle_new(project->arena, "kept-form", site->at, NULL,
                                    "the sub-buffer is not held in a local variable");
            if (slice->obstacle)
                return slice->obstacle;
        }
    }
    return NULL;
}
