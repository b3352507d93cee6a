/* The loop's bound tells whether a launcher gets as far as an offset. Without one, its 64-bit integers are counted. */
#include "proofs/offsets/launcher.h"

#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "proofs/offsets/pairing.h"

static bool is_wide(const struct type *type)
{
    return type && type->kind == TYPE_INTEGER && type->size == sizeof(uint64_t);
}

/* The `for` around a setter that steps its index up. */
static const struct node *counting_loop(struct occurrence index)
{
    const struct symbol *counter = node_variable(index.node);
    for (const struct node *loop = index.node; counter && loop; loop = loop->parent) {
        const struct node *step = loop->kind == NODE_FOR ? loop->children[2] : NULL;
        if (step && (step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT) &&
            node_variable(step->children[0]) == counter)
            return loop;
    }
    return NULL;
}

static bool find_bound(struct project *project, struct occurrence index, int64_t *bound)
{
    const struct node *test = node_bare(node_child(counting_loop(index), 1));
    return node_is(test, NODE_BINARY) && (test->op == OP_LESS || test->op == OP_NOT_EQUAL) &&
           node_variable(test->children[0]) == node_variable(index.node) &&
           surely(value_constant(project, index.frame, test->children[1], bound));
}

struct supply {
    struct project *project;
    GHashTable *seen;
    bool has_buffer;
};

static unsigned count_wide(struct supply *supply, const struct frame *frame, const struct node *root);

/* The least that a caller gives to a parameter, or to `...` if that is NULL. */
static unsigned count_passed(struct supply *supply, const struct frame *frame, const struct node *parameter)
{
    if (!frame)
        return 0;
    unsigned least = UINT_MAX;
    GHashTable *seen = supply->seen;
    FOR_EACH (const struct occurrence *, caller, flow_callers(supply->project, frame)) {
        g_autoptr(GHashTable) own = supply->seen = g_hash_table_new(NULL, NULL);
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, seen);
        for (void *node; g_hash_table_iter_next(&iterator, &node, NULL);)
            g_hash_table_add(own, node);
        /* A function that is handed a `va_list` reads what its caller was given. */
        bool is_handed_list =
            !parameter && !frame->function->symbol->is_variadic && g_hash_table_add(own, (void *)frame->function);
        unsigned count = is_handed_list ? count_passed(supply, caller->frame, NULL) : 0;
        for (unsigned position = 0; !is_handed_list && position < call_argument_count(caller->node); position++) {
            const struct node *argument = call_argument_at(caller->node, position);
            if (call_parameter_for(caller->node, frame->function, argument) == parameter)
                count += count_wide(supply, caller->frame, argument);
        }
        least = MIN(least, count);
    }
    supply->seen = seen;
    return least == UINT_MAX ? 0 : least;
}

/* An initialiser, or the range that a loop's variable runs over. */
static const struct node *first_value(const struct node *definition)
{
    bool is_element = definition && node_is(definition->parent, NODE_FOR_RANGE) && node_position(definition) == 0;
    return is_element ? definition->parent->children[1] : node_child(definition, 0);
}

static bool is_ulong(const struct type *type)
{
    return is_wide(type) && g_strcmp0(type->alias, "cl_ulong") == 0;
}

/* What is put in a table, or in a pointer to an argument. */
static unsigned count_held(struct supply *supply, const struct frame *frame, const struct node *name)
{
    const struct symbol *holder = name->symbol;
    if (!holder || holder->is_system || holder->kind == SYMBOL_FUNCTION || !holder->type ||
        !g_hash_table_add(supply->seen, (void *)holder))
        return 0;
    const struct type *type = type_referent(holder->type);
    if ((type->kind != TYPE_ARRAY && type->kind != TYPE_RECORD && type->kind != TYPE_POINTER) || type_is_memory(type) ||
        type_is_handle(type, "_cl_kernel") || type_is_handle(type, "_cl_command_queue") ||
        g_str_has_prefix(type->name, "cl::"))
        return 0;
    /* A field of an entry is filled for all tables of its type; the table itself tells them apart. */
    if (holder->kind == SYMBOL_FIELD && !node_is(node_bare(node_child(name, 0)), NODE_THIS))
        return 0;
    unsigned count = holder->kind == SYMBOL_PARAMETER && holder->definition
                         ? count_passed(supply, frame, holder->definition)
                         : count_wide(supply, frame, first_value(holder->definition));
    FOR_EACH (const struct node *, reference, link_references(supply->project, name->unit, holder)) {
        const struct node *statement = node_statement(reference);
        if (node_is(statement, NODE_ASSIGN) ||
            (node_is(statement, NODE_CALL) && !node_may_set(supply->project, statement)))
            count += count_wide(supply, node_function(reference) == node_function(name) ? frame : NULL, statement);
    }
    return count;
}

/* The 64-bit integers that an expression leads to: those given by address, and copies of a `cl_ulong`. */
static unsigned count_wide(struct supply *supply, const struct frame *frame, const struct node *root)
{
    unsigned count = 0;
    FOR_EACH_NODE (node, root) {
        if (!node->type || !node_is_evaluated(node) || !g_hash_table_add(supply->seen, node))
            continue;
        const struct node *user = node->parent;
        bool is_given = node_is(user, NODE_CALL) || node_is(user, NODE_ENTRY) || node_is(user, NODE_LIST) ||
                        (node_is(user, NODE_ASSIGN) && node_position(node) == 1);
        supply->has_buffer |= type_is_memory(node->type);
        if (is_wide(node->type))
            count += node_address_of(node_user(node)) == node || (is_given && is_ulong(node->type));
        else if (node->type->kind == TYPE_ARRAY && is_ulong(node->type->element) && !node_is(user, NODE_INDEX))
            count++;
        else if (node->kind == NODE_VA_ARG && node->type->kind != TYPE_INTEGER)
            count += count_passed(supply, frame, NULL);
        else if (node->kind == NODE_NAME || node->kind == NODE_MEMBER)
            count += count_held(supply, frame, node);
    }
    return count;
}

/* One for the offset, and one for each other 64-bit parameter that would take its own first. */
static unsigned count_needed(const struct kernel_parameter *offset, bool is_in_order)
{
    unsigned count = 1;
    FOR_EACH (const struct kernel_parameter *, other, offset->kernel->parameters)
        if (other->index < offset->index && other->declarations->len && (is_in_order || !other->partner))
            count += is_wide(((const struct node *)other->declarations->pdata[0])->type);
    return count;
}

static bool is_set_by_index(struct project *project, const struct kernel_parameter *offset)
{
    FOR_EACH (const struct binding *, binding, bindings_of(project, offset))
        if (binding->index >= 0)
            return true;
    return false;
}

/* Whether a function that counts its indices at run time has only enough 64-bit setters for the kernel's own. */
static bool has_none_to_spare(struct project *project, const struct binding *binding,
                              const struct kernel_parameter *offset)
{
    const struct node *function = node_function(binding_place(project, binding));
    unsigned count = 0;
    FOR_EACH (const struct binding *, other, project->bindings) {
        if (!list_has(other->kernels, offset->kernel) || node_function(binding_place(project, other)) != function ||
            !binding_may_be_offset(project, other))
            continue;
        if (other->may_be_memory)
            return false;
        count += other->index < offset->index;
    }
    return count < count_needed(offset, false);
}

bool launcher_omits_offset(struct project *project, const struct binding *binding,
                           const struct kernel_parameter *parameter)
{
    if (binding->index >= 0 || call_is_twin(binding->call) || !binding_may_be_offset(project, binding))
        return false;
    if (!binding->may_be_memory)
        return has_none_to_spare(project, binding, parameter->partner);
    struct occurrence index = value_origin(project, binding->frame, call_argument(binding->call, ROLE_INDEX));
    int64_t bound;
    if (find_bound(project, index, &bound))
        return parameter->index < bound && bound <= parameter->partner->index;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct supply supply = {project, seen, false};
    if (count_wide(&supply, binding->frame, binding->argument) >=
        count_needed(parameter->partner, counting_loop(index)))
        return false;
    /* Where the list is out of sight and nothing else sets the offset, the driver refuses a launch without it. */
    return supply.has_buffer || is_set_by_index(project, parameter->partner);
}
