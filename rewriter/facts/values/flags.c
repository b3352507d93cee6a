/* Gathers every constant that may flow into an expression, in whatever order the statements run. */
#include "facts/values/flags.h"

#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/places/location.h"
#include "facts/places/object.h"
#include "facts/writes/writes.h"
#include "model/token.h"

enum { MAX_NODES = 256, QUEUE_PROPERTIES_KEY = 0x1093 };

struct flag_search {
    struct project *project;
    struct flags flags;
    GPtrArray *variables; /* that have been looked into */
    unsigned nodes;
    bool is_pairs; /* an array holds keys and values, and only the value of QUEUE_PROPERTIES_KEY counts */
};

static void gather(struct flag_search *gathering, const struct frame *frame, const struct node *node);

static void gather_arguments(struct flag_search *gathering, const struct frame *frame, const struct node *name)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_ptr_array_add(own, (void *)frame);
    FOR_EACH (struct frame *, callee, frame ? own : flow_frames(gathering->project, name)) {
        const GPtrArray *callers = flow_callers(gathering->project, callee);
        bool is_dead =
            surely(callers_are_seen(gathering->project, callee->function)) && !function_is_main(callee->function);
        gathering->flags.is_open |= (!callers || !callers->len) && !is_dead;
        gathering->flags.is_open |= !callee->call && link_unseen_callers(gathering->project, callee->function)->len;
        FOR_EACH (struct occurrence *, caller, callers)
            gather(gathering, caller->frame, call_argument_for(caller->node, name->symbol->definition));
    }
}

static bool may_be_key(const struct node *key)
{
    key = node_bare(key);
    return !key || !key->has_value || key->value == QUEUE_PROPERTIES_KEY;
}

/* Whether a store into a list of pairs surely sets a key, or the value of another key. A list is filled in order, so
 * the key is in the statement before, or else in the list's initialiser. */
static bool sets_other_property(const struct node *store)
{
    const struct node *element = store->children[0], *index = node_bare(element->children[1]),
                      *value = node_bare(store->children[1]);
    enum { LEAST_KEY = 0x1000 };
    if (index->has_value ? index->value % 2 == 0 : value->has_value && value->value >= LEAST_KEY)
        return true;
    const struct node *before = node_position(store) ? store->parent->children[node_position(store) - 1] : NULL;
    const struct node *key = node_is(before, NODE_ASSIGN) && node_is(before->children[0], NODE_INDEX) &&
                                     nodes_alike(before->children[0]->children[0], element->children[0])
                                 ? node_bare(before->children[1])
                                 : NULL;
    if (key && key->has_value && key->value >= LEAST_KEY)
        return !may_be_key(key);
    const struct symbol *array = node_variable(element->children[0]);
    key = array && index->has_value ? node_bare(node_child(node_child(array->definition, 0), index->value - 1)) : NULL;
    return key && key->value && !may_be_key(key);
}

/* Whether a list is only cleared, or its address is put in a pointer that nothing is written through. */
static bool leaves_list_alone(struct project *project, const struct write *write)
{
    const struct node *user = write->at;
    if (write->kind == WRITE_LENT)
        return user->symbol && name_is_any(user->symbol->qualified, "memset") &&
               node_is_null(call_argument_at(user, 1));
    while (node_is(user, NODE_CHOICE))
        user = node_user(user);
    const struct symbol *pointer = node_is(user, NODE_VARIABLE) ? user->symbol
                                   : node_is(user, NODE_ASSIGN) ? node_variable(user->children[0])
                                                                : NULL;
    FOR_EACH (const struct node *, use, pointer ? link_references(project, user->unit, pointer) : NULL)
        if (!call_known(node_user(use)) && !(node_is(use->parent, NODE_ASSIGN) && node_position(use) == 0))
            return false;
    return pointer != NULL;
}

static void gather_argument(struct flag_search *gathering, const struct frame *frame, const struct node *node)
{
    const struct known_call *known = node ? call_known(node->parent) : NULL;
    const bool was_pairs = gathering->is_pairs;
    gathering->is_pairs = known && g_str_has_prefix(known->name, "clCreateCommandQueueWithProperties");
    gather(gathering, frame, node);
    gathering->is_pairs = was_pairs;
}

/* A queue that is asked for its properties gives those that it was made with. */
static void gather_query(struct flag_search *gathering, const struct node *call)
{
    const struct node *query = call_argument(call, ROLE_QUERY);
    const struct object *queue =
        object_of_values(gathering->project, flow_values(gathering->project, NULL, call_argument(call, ROLE_QUEUE)));
    gathering->flags.is_open |=
        !query || !query->has_value || query->value != QUEUE_PROPERTIES_KEY || queue->may_be_unknown;
    FOR_EACH (const struct value *, value, queue->values)
        gather_argument(gathering, value->frame, value->origin ? call_argument(value->origin, ROLE_FLAGS) : NULL);
}

static void gather_write(struct flag_search *gathering, const struct write *write)
{
    bool is_element = write->target->kind == NODE_INDEX && write->at->kind == NODE_ASSIGN;
    if (write->kind == WRITE_LENT && call_kind(write->at) == CALL_QUERY_QUEUE)
        gather_query(gathering, write->at);
    else if (!write->value)
        gathering->flags.is_open |= write->target->type->kind != TYPE_ARRAY || write->kind == WRITE_UNSEEN ||
                                    !leaves_list_alone(gathering->project, write);
    else if (write->at->op != OP_BIT_AND && !(gathering->is_pairs && is_element && sets_other_property(write->at)))
        gather(gathering, NULL, write->value);
}

static void gather_variable(struct flag_search *gathering, const struct frame *frame, const struct node *name)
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
    const struct writes *writes = writes_of(gathering->project, name->unit, variable);
    gathering->flags.is_open |= !surely(writes->is_complete);
    FOR_EACH (struct write *, write, writes->all)
        gather_write(gathering, write);
}

static void gather_operands(struct flag_search *gathering, const struct frame *frame, const struct node *node,
                            unsigned first)
{
    for (unsigned i = first; i < node->count; i++)
        gather(gathering, frame, node->children[i]);
}

static void gather(struct flag_search *gathering, const struct frame *frame, const struct node *node)
{
    node = node_bare(node);
    if (!node || gathering->nodes++ > settings_budget(gathering->project->settings, MAX_NODES)) {
        gathering->flags.is_open = true;
    } else if (node->has_value || node->is_unsettled) {
        gathering->flags.is_open |= node->is_unsettled;
        gathering->flags.bits |= (uint64_t)node->value;
    } else if (node->kind == NODE_LIST && gathering->is_pairs) {
        for (unsigned i = 1; i < node->count; i += 2)
            if (may_be_key(node->children[i - 1]))
                gather(gathering, frame, node->children[i]);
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
    struct flag_search gathering = {.project = project, .variables = variables};
    gather_argument(&gathering, frame, node);
    return gathering.flags;
}

struct flags flags_of_value(struct project *project, const struct value *value)
{
    static const char question;
    struct flags **slot = (struct flags **)project_memo(project, (struct memo_key){&question, value, NULL, 0});
    if (!*slot) {
        *slot = ARENA_NEW(project->arena, struct flags);
        **slot = flags_of(project, value->frame, value->origin ? call_argument(value->origin, ROLE_FLAGS) : NULL);
    }
    return **slot;
}

uint64_t flags_surely_set(struct project *project, struct moment at)
{
    at = at.node && !at.node->has_value ? moment_origin(project, at) : at;
    if (!at.node || at.node->has_value)
        return at.node ? (uint64_t)at.node->value : 0;
    bool is_choice = at.node->kind == NODE_CHOICE;
    if (!is_choice && !(at.node->kind == NODE_BINARY && at.node->op == OP_BIT_OR))
        return 0;
    uint64_t first = flags_surely_set(project, moment_beside(at, at.node->children[is_choice])),
             second = flags_surely_set(project, moment_beside(at, at.node->children[is_choice + 1]));
    return is_choice ? first & second : first | second;
}

bool flags_lack(struct flags flags, uint64_t bits)
{
    return !flags.is_open && !(flags.bits & bits);
}
