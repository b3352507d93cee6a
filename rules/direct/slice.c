/* Recognises groups as local variables. */
#include "direct/slice.h"

#include "direct/expression.h"
#include "direct/rules.h"
#include "facts/link/link.h"
#include "proofs/alignment/alignment.h"

bool slice_refuse(const struct slice *slice, struct span at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_adopt(slice->pass->arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    FOR_EACH (struct group *, group, slice->groups)
        plan_refuse_group(slice->pass->plan, group,
                          (struct obstacle){.rule = KEPT_NOT_DIRECT, .at = at, .reason = reason});
    return false;
}

const GPtrArray *slice_references(const struct slice *slice)
{
    return link_references(slice->pass->project, slice->function->unit, slice->handle);
}

/* The branch around a node that is only taken while a status is good. */
static const struct node *guarded_branch(const struct node *node, const struct symbol *status)
{
    while (node && !(status_guarding(node) && (!status || node_variable(status_guarding(node)) == status)))
        node = node->parent;
    return node;
}

/* In `if (!err) tile = ...; if (!err) use(tile);` a path that skips the creation skips the use too, provided that
 * nothing clears the status in between. Gives the test that then stands for the creation. */
static struct node *guard_of_both(const struct slice *slice, const struct node *creation, const struct node *node)
{
    const struct node *branch = guarded_branch(creation, NULL), *statement = statement_of(creation).first;
    const struct symbol *status = branch ? node_variable(status_guarding(branch)) : NULL;
    if (!status || status->kind != SYMBOL_LOCAL || node_within(node, branch) || !guarded_branch(node, status) ||
        !statement || (statement != branch && statement->parent != branch))
        return NULL;

    FOR_EACH (struct node *, reference, link_references(slice->pass->project, node->unit, status)) {
        bool may_clear =
            node_may_be_written(reference) && reference->parent->op != OP_BIT_OR && !guarded_branch(reference, status);
        if (may_clear && (node_function(reference) != slice->function ||
                          (control_reaches(slice->control, status_guarding(branch), reference, slice->creations) &&
                           control_reaches(slice->control, reference, node, slice->creations))))
            return NULL;
    }
    /* Every path through the branch must create it. */
    FOR_EACH_NODE (other, branch)
        if (other->kind == NODE_LABEL || other->kind == NODE_GOTO || other->kind == NODE_BREAK ||
            other->kind == NODE_CONTINUE)
            return NULL;
    return status_guarding(branch);
}

bool slice_exists_at(const struct slice *slice, const struct node *node)
{
    g_autoptr(GPtrArray) sure = g_ptr_array_new();
    if (node_function(node) != slice->function)
        return false;
    FOR_EACH (struct node *, creation, slice->creations) {
        g_ptr_array_add(sure, creation);
        struct node *guard = slice->creations->len == 1 ? guard_of_both(slice, creation, node) : NULL;
        if (guard)
            g_ptr_array_add(sure, guard);
    }
    FOR_EACH (struct node *, reset, slice->resets)
        if (control_reaches(slice->control, reset, node, sure))
            return false;
    return !control_reaches(slice->control, NULL, node, sure);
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
    if (!operands_trace(model, slices))
        return false;
    FOR_EACH (struct slice *, slice, slices)
        if (slice->operands->len == 0)
            return slice_refuse(slice, node_place(slice->creations->pdata[0]),
                                "`%s` is given to no kernel or command here", slice->handle->name);
    return true;
}

static GPtrArray *handles_of(struct arena *arena, const struct group *group)
{
    GPtrArray *handles = arena_list(arena);
    FOR_EACH (struct site *, site, group->sites)
        FOR_EACH (struct node *, creation, site->calls)
            if (handle_of(creation))
                list_add_once(handles, handle_of(creation));
    return handles;
}

/* Groups that take turns in one variable take this form together. `rest` loses those that join the first. */
static struct slice join_groups(struct pass *pass, GPtrArray *rest)
{
    struct arena *arena = pass->arena;
    struct slice model = {.pass = pass, .group = ARENA_NEW(arena, struct group), .groups = arena_list(arena)};
    *model.group = (struct group){.sites = arena_list(arena), .uses = arena_list(arena), .bindings = arena_list(arena)};
    g_ptr_array_add(model.groups, g_ptr_array_steal_index(rest, 0));
    FOR_EACH (struct group *, group, model.groups) {
        const GPtrArray *handles = handles_of(arena, group);
        list_merge(model.group->sites, group->sites);
        list_merge(model.group->uses, group->uses);
        list_merge(model.group->bindings, group->bindings);
        for (unsigned index = 0; index < rest->len; index++)
            if (lists_meet(handles, handles_of(arena, rest->pdata[index])))
                g_ptr_array_add(model.groups, g_ptr_array_steal_index(rest, index--));
    }
    return model;
}

GPtrArray *slices_find(struct pass *pass)
{
    GPtrArray *slices = arena_list(pass->arena), *rest = arena_list(pass->arena);
    FOR_EACH (struct group *, group, pass->plan->groups)
        if (group->form == FORM_DIRECT)
            g_ptr_array_add(rest, group);
    while (rest->len) {
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        struct slice model = join_groups(pass, rest);
        bool fits = find_in_group(&model, found);
        FOR_EACH (struct slice *, slice, found)
            fits = fits && parent_outlives(slice);
        list_merge(slices, fits ? found : NULL);
    }
    return slices;
}
