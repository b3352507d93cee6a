/* What may change the meaning of an expression such as `job->buffers[i]`.
 *
 * Variables and fields are followed by name. What is reached through a pointer or a reference may be any place of its
 * type, so all stores of that type count. */
#include "direct/writes.h"

#include "direct/expression.h"
#include "facts/link/link.h"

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

/* free(job), memset(job, ...) and `delete job` change what the pointer leads to. */
static bool is_disposed_of(struct project *project, const struct node *pointer)
{
    const struct node *user = node_user(pointer);
    const struct type *target = pointer->type->kind == TYPE_POINTER ? pointer->type->element : NULL;
    if (!target || type_is_memory(pointer->type) || target->is_const)
        return false;
    return node_is(user, NODE_DELETE) || (node_is(user, NODE_CALL) && user->symbol && !call_known(user) &&
                                          !call_has_receiver(user) && link_callees(project, user)->len == 0);
}

/* Whether a variable may be reached by another name. */
static bool has_alias(struct project *project, const struct node *name)
{
    if (name->symbol->type->kind == TYPE_REFERENCE)
        return true;
    FOR_EACH (struct node *, reference, link_references(project, name->unit, name->symbol)) {
        const struct node *holder =
            node_address_of(reference->parent) ? node_user(reference->parent) : node_user(reference);
        if (reference->kind != NODE_ENTRY && node_may_be_written(reference) && !node_is(holder, NODE_CALL) &&
            (node_address_of(reference->parent) || node_is(holder, NODE_VARIABLE)))
            return true;
    }
    return false;
}

static void add_stores_of_type(struct project *project, const struct type *type, GPtrArray *writes)
{
    FOR_EACH (struct unit *, unit, project->hosts) {
        FOR_EACH (struct node *, root, unit->roots) {
            FOR_EACH_NODE (node, root) {
                bool is_named = node->kind == NODE_MEMBER || (node->kind == NODE_NAME && node_variable(node));
                if ((is_named || is_indirect(node)) && same_type(node->type, type) && is_overwritten(project, node) &&
                    (!is_named || type->kind == TYPE_RECORD || has_alias(project, node)))
                    g_ptr_array_add(writes, node);
            }
        }
    }
}

static void add_writes_to_part(struct project *project, const struct node *part, GPtrArray *writes)
{
    bool is_named = part->symbol && (part->kind == NODE_MEMBER || (part->kind == NODE_NAME && node_variable(part)));
    FOR_EACH (struct node *, reference, is_named ? link_references(project, part->unit, part->symbol) : NULL)
        if (reference->kind != NODE_ENTRY && (is_overwritten(project, reference) || is_disposed_of(project, reference)))
            g_ptr_array_add(writes, reference);
    if (is_named ? has_alias(project, part) : is_indirect(part) && handle_inside(part) == part)
        add_stores_of_type(project, type_referent(part->type), writes);

    const struct node *object = part->kind == NODE_MEMBER ? node_child(part, 0) : NULL;
    if (object && object->type->kind == TYPE_POINTER && object->type->element)
        add_stores_of_type(project, object->type->element, writes);
}

GHashTable *writes_to(struct pass *pass, const struct node *expression)
{
    if (!g_hash_table_contains(pass->shared, expression)) {
        g_autoptr(GPtrArray) writes = g_ptr_array_new();
        FOR_EACH_NODE (part, expression)
            add_writes_to_part(pass->project, part, writes);
        g_hash_table_insert(pass->shared, (void *)expression, calls_leading_to(pass->project, writes));
    }
    return g_hash_table_lookup(pass->shared, expression);
}
