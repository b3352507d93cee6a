/* One pass over a program's code takes stock of its queues. The questions follow it. */
#include "proofs/ordering/queues.h"

#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "facts/values/values.h"

#include <string.h>

struct queue_stock {
    unsigned shared;        /* queues that may share a context with another; 2 stands for many */
    bool has_pairs;         /* some are made together with a context of their own */
    bool is_foreign;        /* some come from unseen code */
    bool is_switched;       /* clSetCommandQueueProperty may change their order */
    enum queue_order order; /* the worst of those that are made */
    GPtrArray *defaults;    /* struct value: what cl::CommandQueue::setDefault is given */
};

static enum queue_order order_of_flags(struct flags flags)
{
    return flags.bits & QUEUE_OUT_OF_ORDER ? ORDER_OUT_OF_ORDER : flags.is_open ? ORDER_UNKNOWN : ORDER_IN_ORDER;
}

/* Whether a function makes a context and then just this one queue, which therefore shares no buffer with another. */
static bool has_own_context(const struct node *creation)
{
    const struct node *scope = creation;
    while (scope->parent && scope->kind != NODE_FOR && scope->kind != NODE_FOR_RANGE && scope->kind != NODE_WHILE)
        scope = scope->parent;
    bool has_context = false, is_alone = true;
    FOR_EACH_NODE (node, scope) {
        has_context |= call_kind(node) == CALL_CREATE_CONTEXT;
        is_alone &= node == creation || call_kind(node) != CALL_CREATE_QUEUE;
    }
    return has_context && is_alone;
}

static void note_creation(struct project *project, struct queue_stock *stock, const struct node *call)
{
    bool is_paired = has_own_context(call);
    stock->has_pairs |= is_paired;
    FOR_EACH (struct value *, queue, flow_values(project, NULL, call)) {
        stock->order = MAX(stock->order, order_of_flags(flags_of_value(project, queue)));
        stock->shared += is_paired ? 0 : runs_once(project, queue->frame, call) ? 1 : 2;
    }
}

static bool is_foreign_call(struct project *project, const struct node *call)
{
    if (!node_is(call, NODE_CALL) || call_known(call) || call_is_binding(call) ||
        (call->symbol && call->symbol->is_system && g_str_has_prefix(call->symbol->qualified, "std::")))
        return false;
    const GPtrArray *callees = flow_callees(project, NULL, call);
    return !callees || !callees->len;
}

static bool holds_queues(const struct type *type)
{
    type = type_referent(type);
    while (type && !type_is_queue(type) && (type->element || (type->arguments && type->arguments->len)))
        type = type->element ? type->element : type->arguments->pdata[0];
    return type_is_queue(type);
}

static bool has_unseen_callers(struct project *project, const struct node *function)
{
    bool is_library = unit_is_in_library(function->unit), is_called = false;
    FOR_EACH (struct frame *, frame, flow_frames(project, function))
        is_called |= flow_callers(project, frame) && flow_callers(project, frame)->len;
    return is_library ? function->symbol->key || link_is_address_taken(project, function)
                      : !is_called && link_is_address_taken(project, function);
}

/* A parameter that an unseen caller fills, the result of unseen code, or a variable that it fills or defines. */
static bool brings_queue(struct project *project, const struct node *node)
{
    if (!node->type || node->kind == NODE_FUNCTION || node->type->kind == TYPE_FUNCTION || !holds_queues(node->type))
        return false;
    if (node->kind == NODE_VARIABLE && node_is(node->parent, NODE_FUNCTION))
        return has_unseen_callers(project, node->parent) &&
               (!type_is_queue(node->type) ||
                object_of_values(project, flow_values(project, NULL, node))->may_be_unknown);
    if (node->kind == NODE_CALL || node->kind == NODE_CAST)
        return is_foreign_call(project, node_bare(node));
    bool is_named =
        (node->kind == NODE_NAME || node->kind == NODE_MEMBER) && type_is_handle(node->type, "_cl_command_queue");
    bool may_be_filled = is_named && node->symbol && node->symbol->kind != SYMBOL_PARAMETER;
    if (may_be_filled && node->symbol->kind == SYMBOL_LOCAL)
        may_be_filled = node_address_of(node_user(node)) && is_foreign_call(project, node_user(node_user(node)));
    return may_be_filled && !values_have(flow_values(project, NULL, node), VALUE_QUEUE);
}

static void note_node(struct project *project, struct queue_stock *stock, const struct node *node)
{
    const char *name = node->kind == NODE_CALL && node->symbol ? node->symbol->qualified : "";
    if (call_kind(node) == CALL_CREATE_QUEUE)
        note_creation(project, stock, node);
    else if (strcmp(name, "cl::CommandQueue::setDefault") == 0)
        list_merge(stock->defaults, flow_values(project, NULL, call_argument_at(node, 0)));
    else if (node_is(node->parent, NODE_UNSEEN))
        return;
    else if (strcmp(name, "clSetCommandQueueProperty") == 0)
        stock->is_switched = true;
    else
        stock->is_foreign = stock->is_foreign || brings_queue(project, node);
}

/* Many programs may share a unit. */
static const struct queue_stock *unit_stock(struct project *project, const struct unit *unit)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, unit, NULL, 0});
    if (*slot)
        return *slot;
    struct queue_stock *stock = *slot = ARENA_NEW(project->arena, struct queue_stock);
    stock->defaults = arena_list(project->arena);
    FOR_EACH (struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            note_node(project, stock, node);
    return stock;
}

static const struct queue_stock *program_stock(struct project *project, const struct program *program)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, program, NULL, 0});
    if (*slot)
        return *slot;
    struct queue_stock *stock = *slot = ARENA_NEW(project->arena, struct queue_stock);
    stock->defaults = arena_list(project->arena);
    FOR_EACH (struct unit *, unit, program->units) {
        const struct queue_stock *part = unit_stock(project, unit);
        stock->shared += part->shared;
        stock->has_pairs |= part->has_pairs;
        stock->is_foreign |= part->is_foreign;
        stock->is_switched |= part->is_switched;
        stock->order = MAX(stock->order, part->order);
        list_merge(stock->defaults, part->defaults);
    }
    stock->is_foreign |= (!stock->shared && !stock->has_pairs) || unseen_mentions(project, "clCreateCommandQueue") ||
                         unseen_mentions(project, "clCreateCommandQueueWithProperties") ||
                         unseen_mentions(project, "CommandQueue");
    return stock;
}

bool has_foreign_queues(struct project *project, const struct unit *unit)
{
    FOR_EACH (struct program *, program, unit->programs)
        if (program_stock(project, program)->is_foreign)
            return true;
    return false;
}

bool has_one_queue(struct project *project, const struct unit *unit)
{
    FOR_EACH (struct program *, program, unit->programs) {
        const struct queue_stock *stock = program_stock(project, program);
        if (stock->shared + stock->has_pairs != 1)
            return false;
    }
    return !has_foreign_queues(project, unit);
}

struct object *default_queue(struct project *project, const struct unit *unit)
{
    static const char question;
    const struct program *program = unit->programs->len ? unit->programs->pdata[0] : NULL;
    void **slot = project_memo(project, (struct memo_key){&question, program, NULL, 0});
    if (!*slot) {
        struct object *queue = *slot =
            object_of_values(project, program ? program_stock(project, program)->defaults : NULL);
        queue->location = ARENA_NEW(project->arena, struct location);
    }
    return *slot;
}

enum queue_order order_of_queue(struct project *project, const struct unit *unit, const struct object *queue)
{
    enum queue_order order = ORDER_IN_ORDER;
    FOR_EACH (struct value *, value, queue->values)
        order = MAX(order, order_of_flags(flags_of_value(project, value)));
    /* One that facts/flow has lost track of is still among those that the program makes. */
    bool is_lost = queue->may_be_unknown && queue != default_queue(project, unit);
    FOR_EACH (struct program *, program, unit->programs) {
        const struct queue_stock *stock = program_stock(project, program);
        if (stock->is_switched || (is_lost && (stock->is_foreign || stock->order != ORDER_IN_ORDER)))
            order = MAX(order, ORDER_UNKNOWN);
    }
    return order;
}

static bool stays_in_sight(struct project *project, const struct object *queue)
{
    FOR_EACH (struct value *, value, queue->values) {
        const GPtrArray *escapes = flow_escapes(project, value);
        if (escapes && escapes->len)
            return false;
    }
    return !queue->may_be_unknown;
}

enum relation relate_queues(struct project *project, const struct object *a, const struct object *b, bool has_moved)
{
    enum relation relation = relate(project, a, b, has_moved);
    if (relation != RELATION_UNTOLD)
        return relation;
    /* A reference or a raw handle may be one that facts/flow lost track of; an object owns its queue. */
    const struct object *seen = stays_in_sight(project, a) ? a : stays_in_sight(project, b) ? b : NULL;
    const struct location *other = seen == a ? b->location : a->location;
    bool is_own = other && other->kind == LOCATION_VARIABLE && other->symbol && other->symbol->kind == SYMBOL_LOCAL &&
                  other->symbol->type->kind == TYPE_RECORD;
    return seen && is_own ? RELATION_DISTINCT : relation;
}

static bool has_several_devices(struct project *project, const struct value *context)
{
    int64_t number;
    const struct node *count = call_argument(context->origin, ROLE_COUNT),
                      *devices = call_argument(context->origin, ROLE_DEVICES);
    if (count)
        return !surely(value_constant(project, context->frame, count, &number)) || number > 1;
    return !devices || !type_is_class(devices->type, "cl::Device");
}

/* Where a queue's device is kept, if that is the same whenever the queue is made. */
static const struct location *device_of(struct project *project, const struct value *queue)
{
    struct moment at = {activation_of(project, queue->frame), call_argument(queue->origin, ROLE_DEVICES)};
    const struct location *device = location_of(project, at), *root = device;
    while (root && root->parent)
        root = root->parent;
    const struct node *declarator = root && root->symbol ? root->symbol->definition : NULL;
    bool varies = !runs_once(project, queue->frame, queue->origin) && root &&
                  (location_is_indexed(device) || !root->symbol || root->symbol->kind == SYMBOL_PARAMETER ||
                   node_is_in_loop(declarator));
    return varies ? NULL : device;
}

const struct node *queue_on_other_device(struct project *project, const GPtrArray *queues)
{
    const struct location *first = NULL;
    FOR_EACH (struct value *, queue, queues) {
        bool has_choice = false;
        FOR_EACH (struct value *, context,
                  queue->kind == VALUE_QUEUE ? flow_made_from(project, queue, ROLE_CONTEXT) : NULL)
            has_choice |= context->kind == VALUE_CONTEXT && has_several_devices(project, context);
        if (!has_choice || !node_function(queue->origin) || !call_argument(queue->origin, ROLE_DEVICES))
            continue;
        const struct location *device = device_of(project, queue);
        if (!device || (first && device != first))
            return queue->origin;
        first = device;
    }
    return NULL;
}
