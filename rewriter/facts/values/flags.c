/* Gathers every constant that may flow into an expression, in whatever order the statements run. */
#include "facts/values/flags.h"

#include "facts/link/link.h"

enum { MAX_NODES = 256, FIRST_QUEUE_PROPERTY = 0x1090, LAST_QUEUE_PROPERTY = 0x1098 };

struct gathering {
    struct project *project;
    struct flags flags;
    GPtrArray *variables; /* that have been looked into */
    int nodes;
};

static void gather(struct gathering *gathering, const struct frame *frame, const struct node *node);

static void gather_arguments(struct gathering *gathering, const struct frame *frame, const struct node *name)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_ptr_array_add(own, (void *)frame);
    FOR_EACH (struct frame *, callee, frame ? own : flow_frames(gathering->project, name)) {
        const GPtrArray *callers = flow_callers(gathering->project, callee);
        gathering->flags.is_open |= !callers || !callers->len;
        FOR_EACH (struct occurrence *, caller, callers)
            gather(gathering, caller->frame,
                   call_argument_at(caller->node, name->symbol->index + call_has_receiver(caller->node)));
    }
}

static void gather_store(struct gathering *gathering, const struct node *reference)
{
    const struct node *target =
        node_is(reference->parent, NODE_INDEX) && !node_position(reference) ? reference->parent : reference;
    const struct node *user = target->parent;
    if (reference->kind == NODE_ENTRY) {
        gather(gathering, NULL, node_child(reference, 0));
    } else if (node_is(user, NODE_ASSIGN) && user->children[0] == target) {
        if (user->op != OP_BIT_AND)
            gather(gathering, NULL, user->children[1]);
    } else if (target->type->kind != TYPE_ARRAY) {
        gathering->flags.is_open |= node_may_be_written(target);
    }
}

static void gather_variable(struct gathering *gathering, const struct frame *frame, const struct node *name)
{
    const struct symbol *variable = name->symbol;
    if (!list_add_once(gathering->variables, variable))
        return;
    if (variable->kind == SYMBOL_PARAMETER)
        gather_arguments(gathering, frame, name);
    else if (variable->kind != SYMBOL_FIELD && !variable->definition)
        gathering->flags.is_open = true;
    else if (node_child(variable->definition, 0))
        gather(gathering, variable->kind == SYMBOL_LOCAL ? frame : NULL, variable->definition->children[0]);
    FOR_EACH (struct node *, reference, link_references(gathering->project, name->unit, variable))
        gather_store(gathering, reference);
}

static void gather_operands(struct gathering *gathering, const struct frame *frame, const struct node *node,
                            unsigned first)
{
    for (unsigned i = first; i < node->count; i++)
        gather(gathering, frame, node->children[i]);
}

static void gather(struct gathering *gathering, const struct frame *frame, const struct node *node)
{
    node = node_bare(node);
    if (!node || gathering->nodes++ > MAX_NODES) {
        gathering->flags.is_open = true;
    } else if (node->has_value) {
        bool is_key = node->value >= FIRST_QUEUE_PROPERTY && node->value <= LAST_QUEUE_PROPERTY;
        gathering->flags.bits |= is_key ? 0 : (uint64_t)node->value;
    } else if (node->kind == NODE_CHOICE) {
        gather_operands(gathering, frame, node, 1);
    } else if (node->kind == NODE_BINARY && node->op == OP_BIT_AND) {
        gather(gathering, frame, node->children[node->children[1]->has_value && node->children[1]->value >= 0]);
    } else if (node->kind == NODE_LIST || node->op == OP_ADDRESS ||
               (node->kind == NODE_BINARY && node->op == OP_BIT_OR)) {
        gather_operands(gathering, frame, node, 0);
    } else if ((node_variable(node) || node->kind == NODE_MEMBER) && node->symbol) {
        gather_variable(gathering, frame, node);
    } else {
        gathering->flags.is_open |= node->kind != NODE_EMPTY;
    }
}

struct flags flags_of(struct project *project, const struct frame *frame, const struct node *node)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    struct gathering gathering = {.project = project, .variables = variables};
    gather(&gathering, frame, node);
    return gathering.flags;
}

struct flags flags_of_value(struct project *project, const struct value *value)
{
    return flags_of(project, value->frame, value->origin ? call_argument(value->origin, ROLE_FLAGS) : NULL);
}

bool flags_lack(struct flags flags, uint64_t bits)
{
    return !flags.is_open && !(flags.bits & bits);
}
