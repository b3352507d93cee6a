/* The parent takes the handle's place, so it must be alive, and be named by the same words, wherever the handle was
 * used. */
#include "analysis/link/link.h"
#include "direct/expression.h"
#include "direct/slice.h"
#include "model/token.h"

/* The argument that names the parent. For `pointer->createSubBuffer` that is the pointer. */
static struct node *parent_of(const struct node *creation, bool *is_pointer)
{
    struct node *parent = node_unparen(call_argument(creation, ROLE_MEMORY));
    *is_pointer = call_is_binding(creation) && parent->type->kind == TYPE_POINTER;
    if (*is_pointer && expression_is_accessor(parent) && g_str_equal(parent->symbol->name, "operator->"))
        return call_argument_at(parent, 0);
    return parent;
}

static bool is_indirect(const struct node *node)
{
    return expression_selected_from(node) && node->kind != NODE_MEMBER && node->kind != NODE_PAREN;
}

static bool same_type(const struct type *a, const struct type *b)
{
    a = type_referent(a);
    b = type_referent(b);
    return a && b && a->kind == b->kind && a->name == b->name &&
           (a->kind != TYPE_POINTER || same_type(a->element, b->element));
}

/* Whether the place itself may be changed, as opposed to a part of it or the object that it is a handle of. */
static bool is_overwritten(struct project *project, const struct node *node)
{
    const struct node *user = node->parent;
    if (expression_selected_from(user) == node || !node_may_be_written(node))
        return false;
    const struct node *call = node_address_of(user) ? node_user(user) : user;
    if (!node_is(call, NODE_CALL) || assignment_target(call))
        return true;
    /* A function of the project shows its own writes to fields, and a setter only reads. */
    bool is_aggregate = type_referent(node->type)->kind == TYPE_RECORD && !type_referent(node->type)->is_system;
    FOR_EACH (struct binding *, binding, project->bindings)
        for (const struct frame *frame = binding->frame; frame; frame = frame->caller)
            if (frame->call == call && expression_passed(project, frame, binding->argument) == handle_outside(user))
                return false;
    return !call_known(call) && !(is_aggregate && link_callees(project, call)->len > 0);
}

static void add_writes_through_pointers(struct project *project, const struct node *part, GPtrArray *writes)
{
    FOR_EACH (struct unit *, unit, project->hosts)
        FOR_EACH (struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root) {
                const struct symbol *variable = node_is(node, NODE_NAME) ? node_variable(node) : NULL;
                bool is_alias = is_indirect(node) || (variable && variable->type->kind == TYPE_REFERENCE);
                if (is_alias && same_type(node->type, part->type) && is_overwritten(project, node))
                    g_ptr_array_add(writes, node);
            }
}

/* Everything that may change what an expression means, and the calls that lead there. */
static GHashTable *writes_to(struct project *project, const struct node *expression)
{
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    FOR_EACH_NODE (part, expression) {
        bool is_place = part->kind == NODE_MEMBER || (part->kind == NODE_NAME && node_variable(part));
        bool may_be_aliased =
            is_indirect(part) ? handle_inside(part) == part : is_place && part->symbol->type->kind == TYPE_REFERENCE;
        FOR_EACH (struct node *, reference, is_place ? link_references(project, part->unit, part->symbol) : NULL) {
            if (reference->kind == NODE_ENTRY || !is_overwritten(project, reference))
                continue;
            g_ptr_array_add(writes, reference);
            may_be_aliased |= node_is(node_user(reference), NODE_VARIABLE) ||
                              (node_address_of(reference->parent) && !node_is(node_user(reference->parent), NODE_CALL));
        }
        if (may_be_aliased)
            add_writes_through_pointers(project, part, writes);
    }
    return calls_leading_to(project, writes);
}

/* One of a set that may run after a creation and before a node, while the handle still holds that slice. */
static const struct node *between(const struct slice *slice, const struct node *creation, const struct node *node,
                                  GHashTable *set, const GPtrArray *ends)
{
    FOR_EACH_NODE (other, slice->function)
        if (other != node && g_hash_table_contains(set, other) && !node_within(node, other) &&
            control_reaches(slice->control, creation, other, ends) &&
            control_reaches(slice->control, other, node, ends))
            return other;
    return NULL;
}

static bool is_visible_at(const struct slice *slice, const struct symbol *variable, const struct node *node)
{
    bool is_own = variable->definition && node_function(variable->definition) == slice->function;
    return (!is_own || node_within(node, variable_scope(variable))) && !variable_is_hidden_at(variable, node);
}

/* A field is looked up like a variable only when no object is written before it. */
static bool is_unqualified(const struct node *name)
{
    return name->kind == NODE_NAME || name->spelling.begin == name->name.begin;
}

/* An inactive branch between the creation and a node may change the variable. */
static bool is_mentioned_unseen(const struct symbol *variable, const struct node *creation, const struct node *node)
{
    FOR_EACH (struct span *, skipped, node->unit->skipped)
        if (span_contains(span_join(creation->expansion, node->expansion), *skipped) &&
            span_has_word(*skipped, variable->name))
            return true;
    return false;
}

static const char *parent_from(const struct slice *slice, const struct node *creation, const struct node *node)
{
    bool is_pointer;
    const struct node *parent = parent_of(creation, &is_pointer);
    const char *text = is_pointer ? expression_postfix(parent) : expression_text(parent);
    FOR_EACH_NODE (part, parent)
        if ((part->kind == NODE_NAME || part->kind == NODE_MEMBER) && part->symbol &&
            part->symbol->kind != SYMBOL_FUNCTION &&
            ((is_unqualified(part) && !is_visible_at(slice, part->symbol, node)) ||
             is_mentioned_unseen(part->symbol, creation, node)))
            return slice_refuse(slice, node_place(node), "`%s` may mean something else here", part->symbol->name), NULL;
    const struct node *write =
        between(slice, creation, node, writes_to(slice->pass->project, parent), slice->creations);
    if (write)
        return slice_refuse(slice, node_place(write), "the parent `%s` may change while `%s` is in use", text,
                            slice->handle->name),
               NULL;
    text = is_pointer ? arena_printf(slice->pass->arena, "*%s", text) : text;
    return *text == '*' && node_is(node->parent, NODE_CALL) && handle_outside(node) != node
               ? arena_printf(slice->pass->arena, "(%s)", text)
               : text;
}

const char *parent_at(const struct slice *slice, const struct node *node)
{
    const char *text = NULL;
    FOR_EACH (struct node *, creation, slice->creations) {
        if (!control_reaches(slice->control, creation, node, slice->creations))
            continue;
        const char *other = parent_from(slice, creation, node);
        if (!other)
            return NULL;
        if (text && !g_str_equal(text, other))
            return slice_refuse(slice, node_place(node), "`%s` may be part of `%s` or of `%s`", slice->handle->name,
                                text, other),
                   NULL;
        text = other;
    }
    if (!text)
        slice_refuse(slice, node_place(node), "`%s` is used in code that never runs here", slice->handle->name);
    return text;
}

static GHashTable *releases_of(struct project *project, const GPtrArray *values)
{
    g_autoptr(GPtrArray) releases = g_ptr_array_new();
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_RELEASE &&
            lists_meet(values, flow_values(project, NULL, call_argument(call, ROLE_MEMORY))))
            g_ptr_array_add(releases, call);
    return calls_leading_to(project, releases);
}

/* The nodes after which the handle no longer keeps its parent alive. */
static GPtrArray *ends_of(const struct slice *slice)
{
    GPtrArray *ends = arena_list(slice->pass->arena);
    list_merge(ends, slice->creations);
    list_merge(ends, slice->resets);
    FOR_EACH (struct use *, use, slice->group->uses) {
        const struct frame *frame = use->frame;
        struct node *call = use->call;
        for (; node_function(call) != slice->function && frame && frame->call; frame = frame->caller)
            call = frame->call;
        FOR_EACH_NODE (argument, call_kind(use->call) == CALL_RELEASE ? call : NULL)
            if (node_variable(argument) == slice->handle)
                list_add_once(ends, call);
    }
    return ends;
}

/* The operands, and the launches that may still have the handle as an argument. */
static GPtrArray *moments_of_use(const struct slice *slice, const GPtrArray *ends)
{
    GPtrArray *moments = arena_list(slice->pass->arena);
    FOR_EACH (struct operand *, operand, slice->operands) {
        bool is_launched = !operand->setter.binding;
        list_add_once(moments, operand->carriers->len ? operand->entry : operand->reference);
        FOR_EACH_NODE (node, operand->setter.binding ? variable_scope(slice->handle) : NULL) {
            if (!pairing_launches(pass_pairing(slice->pass), node) ||
                (node != operand->entry && !control_reaches(slice->control, operand->entry, node, ends)))
                continue;
            list_add_once(moments, node);
            is_launched = true;
        }
        if (!is_launched)
            return slice_refuse(slice, node_place(operand->entry), "`%s` is not launched while it lives here",
                                slice->handle->name),
                   NULL;
    }
    return moments;
}

static bool is_usable_parent(const struct slice *slice, const struct node *creation)
{
    bool is_pointer;
    const struct node *parent = parent_of(creation, &is_pointer);
    bool is_place = parent->kind == NODE_NAME && node_variable(parent);
    if (!(is_place || expression_selected_from(parent)) || !expression_is_pure(parent) || !expression_text(parent) ||
        (!is_pointer && !type_is_memory(parent->type)))
        return slice_refuse(slice, node_place(parent), "the parent is computed, not named");
    if (values_have(flow_values(slice->pass->project, NULL, call_argument(creation, ROLE_MEMORY)), VALUE_SLICE))
        return slice_refuse(slice, node_place(parent), "the parent may itself be a sub-buffer");
    return true;
}

bool parent_outlives(const struct slice *slice)
{
    struct project *project = slice->pass->project;
    const GPtrArray *ends = ends_of(slice), *moments = moments_of_use(slice, ends);
    FOR_EACH (struct node *, creation, slice->creations) {
        if (!moments || !is_usable_parent(slice, creation))
            return false;
        GHashTable *releases = releases_of(project, flow_values(project, NULL, call_argument(creation, ROLE_MEMORY)));
        FOR_EACH (struct node *, moment, moments) {
            const struct node *release =
                g_hash_table_contains(releases, moment) ? moment : between(slice, creation, moment, releases, ends);
            if (release)
                return slice_refuse(slice, node_place(release), "the parent may be released while `%s` is in use",
                                    slice->handle->name);
            /* In the bindings, to overwrite the parent or leave its scope is to release it. */
            if (call_is_binding(creation) && control_reaches(slice->control, creation, moment, ends) &&
                !parent_from(slice, creation, moment))
                return false;
        }
    }
    return true;
}
