#include "proofs/ordering/command.h"

#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/action.h"

#include <string.h>

const GPtrArray *moments_of_kind(struct project *project, enum call_kind kind)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, kind});
    if (*slot)
        return *slot;
    *slot = arena_list(project->arena);
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        FOR_EACH (struct frame *, frame,
                  call_kind(call) == kind && node_function(call) ? flow_frames(project, call) : NULL) {
            struct moment *at = ARENA_NEW(project->arena, struct moment);
            *at = (struct moment){activation_of(project, frame), call};
            g_ptr_array_add(*slot, at);
        }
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
        command->queue = default_queue(project, command->at.node->unit);
    for (unsigned i = 0; arguments.activation == command->at.activation && i < call_argument_count(arguments.node); i++)
        if (holds_events(call_argument_at(arguments.node, i)->type))
            command->waits = call_argument_at(arguments.node, i);
}

static void read_known(struct project *project, struct command *command, const struct known_call *known)
{
    struct moment at = command->at;
    struct node *blocking = known_argument(known, at.node, ROLE_BLOCKING),
                *count = known_argument(known, at.node, ROLE_COUNT);
    bool always_blocks = strcmp(known->name, "cl::copy") == 0 || strcmp(known->name, "cl::mapSVM") == 0;
    command->kind = known->kind;
    command->queue = object_at(project, moment_beside(at, known_argument(known, at.node, ROLE_QUEUE)));
    if (!command->queue && call_is_binding(at.node) && !call_has_receiver(at.node) &&
        !at.node->symbol->is_constructor && known->kind != CALL_WAIT && known->kind != CALL_SET_ARGUMENT &&
        known->kind != CALL_CREATE_SLICE)
        command->queue = default_queue(project, command->at.node->unit);
    command->memory = object_at(project, moment_beside(at, known_argument(known, at.node, ROLE_MEMORY)));
    command->pointer = object_pointed_into(project, moment_beside(at, known_argument(known, at.node, ROLE_POINTER)));
    command->event = unless_null(project, at, known_argument(known, at.node, ROLE_EVENT));
    if (!count || unless_null(project, at, count))
        command->waits = unless_null(project, at, known_argument(known, at.node, ROLE_WAIT_LIST));
    command->may_block = always_blocks || unless_null(project, at, blocking);
    command->blocks = always_blocks || flags_surely_set(project, moment_beside(at, blocking));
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
    if (command->queue)
        command->order = order_of_queue(project, call.node->unit, command->queue);
    return command;
}

bool kind_maps(enum call_kind kind)
{
    return kind == CALL_MAP || kind == CALL_MAP_IMAGE || kind == CALL_SVM_MAP;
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

static const struct object *events_of(struct project *project, struct moment list)
{
    return (holds_events(list.node->type) ? object_at : object_behind)(project, list);
}

bool list_is_known(struct project *project, struct moment list)
{
    return !events_of(project, list)->may_be_unknown;
}

bool list_may_hold(struct project *project, struct moment list, const struct command *earlier)
{
    bool holds;
    if (!list.node || !earlier->event)
        return false;
    if (places_decide(project, list, moment_beside(earlier->at, earlier->event), &holds))
        return holds;
    const struct object *events = events_of(project, list);
    return events->may_be_unknown || has_event_of(events, earlier);
}
