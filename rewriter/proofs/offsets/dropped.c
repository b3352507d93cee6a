/* Follows each handle from clm_retain_region through variables and calls, and looks for the origin beside each use. */
#include "proofs/offsets/dropped.h"

#include "facts/link/link.h"
#include "facts/values/values.h"
#include "model/handle.h"
#include "proofs/offsets/pairing.h"

#include <string.h>

struct retained {
    struct project *project;
    GPtrArray *dropped;
    const GPtrArray *creations; /* all of the unit's */
    const struct node *creation;
    const struct node *region; /* the record, or a pointer to it */
    const struct node *origin; /* what the region was given as its origin, or NULL */
    GHashTable *followed;
    GHashTable *entries; /* frame -> the call by which the handle came into it */
};

static const struct symbol *variable_given(const struct node *value)
{
    const struct node *user = value->parent;
    if (node_is(user, NODE_VARIABLE))
        return user->symbol;
    return assignment_value(user) == value ? node_variable(handle_inside(assignment_target(user))) : NULL;
}

static const struct node *origin_given(struct project *project, const struct node *region)
{
    const struct symbol *variable = node_variable(region);
    const struct node *list = variable ? node_child(variable->definition, 0) : region, *origin = NULL;
    FOR_EACH_NODE (entry, list)
        if (entry->kind == NODE_ENTRY && g_str_equal(entry->symbol->name, "origin"))
            origin = node_child(entry, 0);
    FOR_EACH (const struct write *, write, variable ? writes_of(project, region->unit, variable)->all : NULL) {
        if (write->kind == WRITE_LENT && is_retained_region(write->at))
            continue;
        bool is_field = write->target->kind == NODE_MEMBER;
        if (is_field && g_str_equal(write->target->symbol->name, "size"))
            continue;
        if (!is_field || write->kind != WRITE_ASSIGN || (origin && !node_is_null(origin)))
            return NULL;
        origin = write->value;
    }
    return node_bare(origin);
}

/* One region may be filled again for a second handle. */
static bool is_offset_of_another(const struct retained *retained, const struct symbol *variable)
{
    const struct symbol *own = variable_given(handle_outside(retained->creation));
    FOR_EACH (const struct node *, creation, retained->creations) {
        const struct symbol *handle = variable_given(handle_outside(creation));
        if (handle && own && handle->name != own->name &&
            node_function(creation) == node_function(retained->creation) &&
            g_str_has_prefix(variable->name, handle->name) &&
            g_str_equal(variable->name + strlen(handle->name), "_offset"))
            return true;
    }
    return false;
}

static bool has_term(const struct node *sum, const struct node *term)
{
    sum = node_bare(sum);
    return nodes_alike(sum, node_bare(term)) ||
           (sum->kind == NODE_BINARY && sum->op == OP_ADD &&
            (has_term(sum->children[0], term) || has_term(sum->children[1], term)));
}

/* `(first + i) * size` holds the origin `first * size`. */
static bool spells_origin(const struct node *node, const struct node *origin)
{
    bool are_products = node->kind == NODE_BINARY && node->op == OP_MULTIPLY && origin->kind == NODE_BINARY &&
                        origin->op == OP_MULTIPLY;
    for (unsigned side = 0; are_products && side < 2; side++)
        if (has_term(node->children[side], origin->children[0]) && has_term(node->children[!side], origin->children[1]))
            return true;
    return nodes_alike(node, origin);
}

static bool leads_to_origin(const struct retained *retained, const struct frame *frame, const struct node *root,
                            GHashTable *seen)
{
    struct project *project = retained->project;
    FOR_EACH_NODE (node, root) {
        if ((retained->origin && spells_origin(node, retained->origin)) ||
            (node_address_of(node) && nodes_alike(node_address_of(node), retained->region)) ||
            (node->kind == NODE_MEMBER && node->symbol && g_str_equal(node->symbol->name, "origin") &&
             nodes_alike(node_bare(node->children[0]), retained->region)))
            return true;
        const struct symbol *variable = node->kind == NODE_NAME ? node_variable(node) : NULL;
        if (!variable || !variable->definition || type_is_memory(type_referent(variable->type)) ||
            is_offset_of_another(retained, variable) ||
            !g_hash_table_add(seen, g_strdup_printf("%p %p", (void *)frame, (void *)variable)))
            continue;
        if (leads_to_origin(retained, frame, node_child(variable->definition, 0), seen))
            return true;
        FOR_EACH (const struct write *, write, writes_of(project, node->unit, variable)->all)
            if (leads_to_origin(retained, frame, write->value, seen))
                return true;
        const struct node *entry = g_hash_table_lookup(retained->entries, frame);
        FOR_EACH (const struct occurrence *, caller,
                  frame && variable->kind == SYMBOL_PARAMETER ? flow_callers(project, frame) : NULL)
            if ((!entry || entry == caller->node) &&
                leads_to_origin(retained, caller->frame, call_argument_for(caller->node, variable->definition), seen))
                return true;
    }
    return false;
}

static bool has_origin(const struct retained *retained, const struct frame *frame, const struct node *root)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return node_is_null(retained->origin) || leads_to_origin(retained, frame, root, seen);
}

static bool is_bound_with_origin(const struct retained *retained, const struct binding *binding)
{
    struct project *project = retained->project;
    const struct binding *own = pairing_own_offset(project, binding);
    bool has_offset = false;
    FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters) {
        has_offset |= parameter->partner != NULL;
        FOR_EACH (const struct binding *, other, parameter->partner ? bindings_of(project, parameter->partner) : NULL)
            if ((!own || other->call == own->call) && has_origin(retained, other->frame, other->argument))
                return true;
    }
    /* A kernel without offsets may take the origin as an argument of its own. */
    FOR_EACH (const struct binding *, other, has_offset ? NULL : project->bindings)
        if (!other->is_memory && (lists_meet(other->kernels, binding->kernels) || !binding->kernels->len) &&
            has_origin(retained, other->frame, other->argument))
            return true;
    return node_is_null(retained->origin);
}

static bool asks_about_region(const struct node *query)
{
    enum { MEM_SIZE = 0x1102, MEM_HOST_PTR = 0x1103, MEM_ASSOCIATED_MEMOBJECT = 0x1107, MEM_OFFSET = 0x1108 };
    const struct node *name = call_argument(query, ROLE_QUERY);
    if (!name)
        return !span_has_word(query->expansion, "CL_MEM_CONTEXT") && !span_has_word(query->expansion, "CL_MEM_TYPE");
    return !name->has_value || name->value == MEM_SIZE || name->value == MEM_HOST_PTR ||
           name->value == MEM_ASSOCIATED_MEMOBJECT || name->value == MEM_OFFSET;
}

static bool is_right_in_api(const struct retained *retained, const struct frame *frame, const struct node *argument)
{
    const struct node *call = argument->parent;
    switch (call_kind(call)) {
    case CALL_RETAIN:
    case CALL_RELEASE:
    case CALL_UNMAP:
    case CALL_MIGRATE:
        return true;
    case CALL_QUERY_MEMORY:
        return !asks_about_region(call);
    case CALL_SET_ARGUMENT:
    case CALL_FUNCTOR:
        FOR_EACH (const struct binding *, binding, retained->project->bindings)
            if (binding->call == call && binding->argument == argument && (!frame || binding->frame == frame) &&
                !is_bound_with_origin(retained, binding))
                return false;
        return true;
    default: {
        const struct node *offset =
            call_argument(call, argument == call_argument(call, ROLE_TARGET) ? ROLE_TARGET_OFFSET : ROLE_OFFSET);
        return has_origin(retained, frame, offset ? offset : call);
    }
    }
}

static void add_dropped(const struct retained *retained, const struct node *use, const struct symbol *holder)
{
    struct dropped_offset *dropped = ARENA_NEW(retained->project->arena, struct dropped_offset);
    *dropped = (struct dropped_offset){use, holder};
    g_ptr_array_add(retained->dropped, dropped);
}

static bool is_right(const struct retained *retained, const struct frame *frame, const struct node *mention);

/* Wrong mentions are listed in the handle's own function. Those in a callee count against its call. */
static bool is_right_in_variable(const struct retained *retained, const struct frame *frame, const struct node *value,
                                 const struct symbol *variable)
{
    struct project *project = retained->project;
    if (!g_hash_table_add(retained->followed,
                          arena_printf(project->arena, "%p %p %p", (void *)frame,
                                       g_hash_table_lookup(retained->entries, frame), (void *)variable)))
        return true;
    FOR_EACH (const struct node *, mention, link_references(project, value->unit, variable)) {
        const struct node *given = value_given(project, mention);
        if ((given && variable->kind == SYMBOL_LOCAL && !node_within(value, given) && !node_within(given, value)) ||
            is_right(retained, frame, mention))
            continue;
        if (frame)
            return false;
        add_dropped(retained, mention, variable);
    }
    return true;
}

static bool prints_pointer(const struct node *call)
{
    for (unsigned i = 0; call->symbol && call->symbol->is_variadic && i < call_argument_count(call); i++) {
        const struct node *format = node_bare(call_argument_at(call, i));
        if (node_is(format, NODE_STRING) && format->text && strstr(format->text, "%p"))
            return true;
    }
    return false;
}

static bool is_right_in_call(const struct retained *retained, const struct frame *frame, const struct node *argument)
{
    const struct node *call = argument->parent;
    if (call_kind(call) != CALL_NONE)
        return is_right_in_api(retained, frame, argument);
    if (prints_pointer(call))
        return true;
    const GPtrArray *callees = flow_callees(retained->project, frame, call);
    FOR_EACH (const struct frame *, callee, callees) {
        const struct node *parameter = call_parameter_for(call, callee->function, argument);
        /* A function that calls itself is being followed already. */
        if (g_hash_table_contains(retained->entries, callee))
            return has_origin(retained, frame, call);
        g_hash_table_insert(retained->entries, (void *)callee, (void *)call);
        bool is_good = parameter ? is_right_in_variable(retained, callee, parameter, parameter->symbol)
                                 : has_origin(retained, frame, call);
        g_hash_table_remove(retained->entries, callee);
        if (!is_good)
            return false;
    }
    bool prints = call->symbol && call->symbol->is_system &&
                  (call->symbol->is_variadic || g_str_equal(call->symbol->name, "operator<<"));
    return (callees && callees->len) || prints || has_origin(retained, frame, call);
}

/* Two fields of one record, the same element of two arrays, or two results that go out through pointers. */
static bool lie_together(const struct node *one, const struct node *other)
{
    const struct node *record = expression_selected_from(one), *other_record = expression_selected_from(other);
    if (record && other_record && nodes_alike(record, other_record))
        return true;
    if (node_is(one, NODE_INDEX) && node_is(other, NODE_INDEX))
        return nodes_alike(one->children[1], other->children[1]);
    return node_is(one, NODE_UNARY) && node_is(other, NODE_UNARY);
}

/* Where the handle is stored, the origin must be stored too. */
static bool is_stored_with_origin(const struct retained *retained, const struct frame *frame, const struct node *value)
{
    const struct node *target = assignment_target(value->parent);
    FOR_EACH_NODE (node, target ? node_function(value) : NULL)
        if (lie_together(target, assignment_target(node)) && has_origin(retained, frame, assignment_value(node)))
            return true;
    return has_origin(retained, frame, node_statement(value));
}

static bool is_right(const struct retained *retained, const struct frame *frame, const struct node *mention)
{
    const struct node *outer = handle_outside(mention);
    while ((node_is(outer->parent, NODE_UNARY) &&
            (outer->parent->op == OP_ADDRESS || outer->parent->op == OP_DEREFERENCE)) ||
           (node_is(outer->parent, NODE_CHOICE) && node_position(outer) > 0))
        outer = handle_outside(outer->parent);
    const struct node *user = outer->parent;
    if (node_is(user, NODE_UNSEEN))
        return mention->is_parsed_elsewhere || !(user->value & UNSEEN_CALLS_OPENCL) ||
               has_origin(retained, frame, user);
    if (!user || !node_is_evaluated(mention) || handle_is_tested(outer) || node_is_statement(outer) ||
        user->kind == NODE_CHOICE || user->kind == NODE_BINARY || assignment_target(user) == outer)
        return true;
    const struct symbol *copy = variable_given(outer);
    if (copy && (copy->kind == SYMBOL_LOCAL || copy->kind == SYMBOL_GLOBAL))
        return is_right_in_variable(retained, frame, outer, copy);
    if (user->kind == NODE_CALL && !assignment_target(user))
        return is_right_in_call(retained, frame, outer);
    return is_stored_with_origin(retained, frame, outer);
}

static GPtrArray *creations_in(struct arena *arena, const struct unit *unit)
{
    GPtrArray *creations = arena_list(arena);
    bool is_defined = false;
    FOR_EACH (const struct symbol *, symbol, unit->symbols)
        is_defined |= symbol->kind == SYMBOL_FUNCTION && g_str_equal(symbol->name, "clm_retain_region");
    FOR_EACH (const struct node *, root, is_defined ? unit->roots : NULL)
        FOR_EACH_NODE (node, root)
            if (handle_inside(node) == node && is_retained_region(node) && node_is_evaluated(node))
                g_ptr_array_add(creations, node);
    return creations;
}

GPtrArray *dropped_offsets(struct project *project)
{
    enum { REGION_POSITION = 2 };
    GPtrArray *dropped = arena_list(project->arena);
    FOR_EACH (const struct unit *, unit, project->hosts) {
        const GPtrArray *creations = creations_in(project->arena, unit);
        FOR_EACH (const struct node *, creation, creations) {
            const struct node *pointer = call_argument_at(creation, REGION_POSITION);
            const struct node *region = node_bare(node_address_of(pointer) ? node_address_of(pointer) : pointer);
            struct retained retained = {project,
                                        dropped,
                                        creations,
                                        creation,
                                        region,
                                        origin_given(project, region),
                                        arena_text_table(project->arena),
                                        arena_table(project->arena)};
            if (!is_right(&retained, NULL, creation))
                add_dropped(&retained, creation, NULL);
        }
    }
    return dropped;
}
