#include "proofs/ordering/command.h"

#include "facts/values/flags.h"
#include "proofs/ordering/action.h"
#include "proofs/ordering/ordering.h"

#include <string.h>

enum queue_order order_of_queue(struct project *project, const struct object *queue)
{
    enum queue_order order = queue->may_be_unknown ? ORDER_UNKNOWN : ORDER_IN_ORDER;
    FOR_EACH (struct value *, value, queue->values) {
        struct flags flags = flags_of_value(project, value);
        if (flags.bits & QUEUE_OUT_OF_ORDER)
            return ORDER_OUT_OF_ORDER;
        if (flags.is_open)
            order = ORDER_UNKNOWN;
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

/* The one that the bindings use when they are given none. */
static struct object *default_queue(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (!*slot) {
        struct object *queue = *slot = object_of_values(project, NULL);
        queue->location = ARENA_NEW(project->arena, struct location);
    }
    return *slot;
}

static struct node *unless_null(struct project *project, struct moment call, struct node *argument)
{
    int64_t value;
    bool is_null = moment_constant(project, moment_beside(call, argument), &value) && value == 0;
    return is_null || node_is(argument, NODE_DEFAULT) ? NULL : argument;
}

static bool holds_events(const struct type *type)
{
    type = type_referent(type);
    const struct type *first = type->arguments && type->arguments->len ? type->arguments->pdata[0] : NULL;
    return type_is_event(type) || (type->kind == TYPE_RECORD && type_is_event(first));
}

/* A functor's queue and wait list are in its cl::EnqueueArgs, and its event is its result. */
static void read_functor(struct project *project, struct command *command)
{
    struct moment arguments =
        moment_origin(project, moment_beside(command->at, call_argument(command->at.node, ROLE_QUEUE)));
    command->event = command->at.node;
    if (!node_is(arguments.node, NODE_CALL) || !call_is_binding(arguments.node))
        return;
    if (!call_passes_on(arguments.node))
        command->queue = default_queue(project);
    for (unsigned i = 0; arguments.activation == command->at.activation && i < call_argument_count(arguments.node); i++)
        if (holds_events(call_argument_at(arguments.node, i)->type))
            command->waits = call_argument_at(arguments.node, i);
}

static void read_known(struct project *project, struct command *command, const struct known_call *known)
{
    struct moment at = command->at;
    struct node *blocking = known_argument(known, at.node, ROLE_BLOCKING),
                *count = known_argument(known, at.node, ROLE_COUNT);
    bool is_copy = strcmp(known->name, "cl::copy") == 0;
    command->kind = known->kind;
    command->queue = object_at(project, moment_beside(at, known_argument(known, at.node, ROLE_QUEUE)));
    if (!command->queue && (is_copy || known->kind == CALL_FINISH || g_str_has_prefix(known->name, "cl::enqueue")))
        command->queue = default_queue(project);
    command->memory = object_at(project, moment_beside(at, known_argument(known, at.node, ROLE_MEMORY)));
    command->pointer = object_pointed_into(project, moment_beside(at, known_argument(known, at.node, ROLE_POINTER)));
    command->event = unless_null(project, at, known_argument(known, at.node, ROLE_EVENT));
    if (!count || unless_null(project, at, count))
        command->waits = unless_null(project, at, known_argument(known, at.node, ROLE_WAIT_LIST));
    command->may_block = is_copy || unless_null(project, at, blocking);
    if (known->kind == CALL_FUNCTOR)
        read_functor(project, command);
}

/* The types tell the roles. A library such as CLBlast may take the queue's address. */
static void read_foreign(struct project *project, struct command *command)
{
    command->is_opaque = !call_is_rare_command(command->at.node);
    for (unsigned i = 0; i < call_argument_count(command->at.node); i++) {
        struct moment argument = moment_beside(command->at, call_argument_at(command->at.node, i));
        const struct type *type = type_referent(argument.node->type),
                          *formal = call_parameter_type(command->at.node, i);
        if (formal && formal->kind == TYPE_POINTER && formal->element && holds_events(formal->element))
            *(formal->element->is_const ? &command->waits : &command->event) =
                unless_null(project, command->at, argument.node);
        else if (type_is_queue(type))
            command->queue = object_at(project, argument);
        else if (type->kind == TYPE_POINTER && type_is_queue(type->element))
            command->queue = object_behind(project, argument);
    }
}

struct command *command_at(struct project *project, struct moment call)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, call.activation, call.node, 0});
    if (*slot)
        return *slot;
    struct command *command = *slot = ARENA_NEW(project->arena, struct command);
    const struct known_call *known = call_known(call.node);
    command->at = call;
    if (known)
        read_known(project, command, known);
    else
        read_foreign(project, command);
    if (command->queue && command->queue != default_queue(project))
        command->order = order_of_queue(project, command->queue);
    return command;
}

bool command_is_map(const struct command *command)
{
    return command->kind == CALL_MAP || command->kind == CALL_MAP_IMAGE || command->kind == CALL_SVM_MAP;
}

bool command_is_unmap(const struct command *command)
{
    return command->kind == CALL_UNMAP || command->kind == CALL_SVM_UNMAP;
}

/* A location as an element at a constant place in an array; `events` alone is its first. */
static const struct location *array_of(const struct location *location, int64_t *position)
{
    bool is_element = location->kind == LOCATION_ELEMENT && !location->index;
    *position = is_element ? location->number : 0;
    return is_element ? location->parent : location;
}

/* Whether the places alone settle it, as for `1, &events[0]` and `&events[1]`. */
static bool places_decide(struct project *project, struct moment list, struct moment event, bool *holds)
{
    int64_t first, position, count = 1;
    const struct location *waited = location_of(project, list);
    if (array_of(waited, &first) != array_of(location_of(project, event), &position))
        return false;
    struct node *counter = call_argument(node_user(list.node), ROLE_COUNT);
    bool is_counted = counter ? moment_constant(project, moment_beside(list, counter), &count)
                              : type_is_event(list.node->type) && waited->kind == LOCATION_ELEMENT;
    *holds = !is_counted || (position >= first && position < first + count);
    return true;
}

static bool has_event_of(const struct object *events, const struct command *command)
{
    FOR_EACH (struct value *, value, events->values)
        if (value->origin == command->at.node && value->frame == command->at.activation->frame)
            return true;
    return false;
}

bool list_may_hold(struct project *project, struct moment list, const struct command *earlier)
{
    bool holds;
    if (!list.node || !earlier->event)
        return false;
    if (places_decide(project, list, moment_beside(earlier->at, earlier->event), &holds))
        return holds;
    bool is_address = !type_is_event(list.node->type) && !holds_events(list.node->type);
    const struct object *events = (is_address ? object_behind : object_at)(project, list);
    return events->may_be_unknown || has_event_of(events, earlier);
}
