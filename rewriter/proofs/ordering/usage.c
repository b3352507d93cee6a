#include "proofs/ordering/usage.h"

#include "facts/flow/sites.h"
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/arguments.h"

#include <string.h>

static void add_usage(struct usage *usage, enum relation relation, enum write_risk writing)
{
    if (relation < RELATION_SIBLING)
        return;
    if (relation > usage->relation || (relation == usage->relation && writing > usage->writing))
        usage->writing = relation == RELATION_SAME ? writing : MAX(writing, usage->writing);
    usage->relation = MAX(usage->relation, relation);
}

static bool is_stored_through(const struct kernel_parameter *parameter)
{
    FOR_EACH (struct node *, definition, parameter->kernel->definitions)
        FOR_EACH_NODE (node, definition) {
            const struct node *part = node->kind == NODE_VARIABLE ? NULL : node_target(node), *target = part;
            while (part && part->count && part->kind != NODE_CALL)
                part = part->children[0];
            if (part && part != target && part->symbol && strcmp(part->symbol->name, parameter->name) == 0)
                return true;
        }
    return false;
}

static enum write_risk parameter_writing(const struct kernel_parameter *parameter)
{
    const struct node *declaration =
        parameter->declarations && parameter->declarations->len ? parameter->declarations->pdata[0] : NULL;
    const struct type *element = declaration ? declaration->type->element : NULL;
    if (parameter->kind == PARAMETER_CONSTANT || (element && element->is_const))
        return WRITES_NOT;
    return is_stored_through(parameter) ? WRITES_SURELY : WRITES_MAYBE;
}

static bool is_read_only(struct project *project, const struct object *memory)
{
    FOR_EACH (struct value *, value, memory->values) {
        struct node *flags = node_function(value->origin) ? call_argument(value->origin, ROLE_FLAGS) : NULL;
        if (!flags ||
            !(flags_surely_set(project, (struct moment){activation_of(project, value->frame), flags}) & MEM_READ_ONLY))
            return false;
    }
    return !memory->may_be_unknown;
}

static enum write_risk kernels_writing(struct project *project, const struct frame *frame, const struct node *handle,
                                       int index)
{
    static const char question, of_parameter;
    void **slot = project_memo(project, (struct memo_key){&question, frame, handle, index});
    if (*slot)
        return GPOINTER_TO_INT(*slot) - 1;
    enum write_risk least = WRITES_SURELY, most = WRITES_NOT;
    FOR_EACH (struct kernel *, kernel, kernels_of(project, frame, handle)) {
        void **known = project_memo(project, (struct memo_key){&of_parameter, kernel, NULL, index});
        if (!*known)
            *known = GINT_TO_POINTER(1 + (index < (int)kernel->parameters->len
                                              ? parameter_writing(kernel->parameters->pdata[index])
                                              : WRITES_MAYBE));
        least = MIN(least, (enum write_risk)(GPOINTER_TO_INT(*known) - 1));
        most = MAX(most, (enum write_risk)(GPOINTER_TO_INT(*known) - 1));
    }
    *slot = GINT_TO_POINTER(1 + (least == most ? least : WRITES_MAYBE));
    return GPOINTER_TO_INT(*slot) - 1;
}

static enum write_risk kernel_writing(struct project *project, const struct command *launch, int index,
                                      const struct object *given)
{
    return is_read_only(project, given) ? WRITES_NOT
                                        : kernels_writing(project, launch->at.activation->frame,
                                                          call_argument(launch->at.node, ROLE_KERNEL), index);
}

static struct usage launch_usage(struct project *project, const struct command *launch, const struct object *memory,
                                 bool has_moved)
{
    struct usage usage = {0};
    enum relation relations[ANY_INDEX + 1] = {0};
    relate_arguments(project, launch->at, memory, has_moved, relations);
    for (int index = 0; index <= ANY_INDEX; index++)
        if (relations[index] >= RELATION_SIBLING)
            add_usage(&usage, relations[index], kernel_writing(project, launch, index, memory));
    return usage;
}

/* Of a functor, or of unseen code. */
static struct usage arguments_usage(struct project *project, const struct command *command, const struct object *memory,
                                    bool has_moved)
{
    struct usage usage = {0};
    unsigned first = command->kind == CALL_FUNCTOR ? 2 : 0;
    for (unsigned i = first; i < call_argument_count(command->at.node); i++) {
        struct moment argument = moment_beside(command->at, call_argument_at(command->at.node, i));
        enum relation relation = argument.node->type
                                     ? relate(project, memory, object_given(project, argument), has_moved)
                                     : RELATION_DISTINCT;
        if (relation >= RELATION_SIBLING)
            add_usage(&usage, relation,
                      first ? kernel_writing(project, command, (int)(i - first), memory) : WRITES_MAYBE);
    }
    return usage;
}

static enum write_risk source_writing(struct project *project, const struct command *command)
{
    const struct node *call = command->at.node;
    if (kind_maps(command->kind)) {
        struct flags flags = flags_of(project, command->at.activation->frame, call_argument(call, ROLE_FLAGS));
        return flags_lack(flags, MAP_WRITES) ? WRITES_NOT : WRITES_MAYBE;
    }
    bool is_read = command->kind == CALL_READ || command->kind == CALL_READ_RECT ||
                   strstr(call_known(call)->name, "Read") || call_argument(call, ROLE_TARGET) ||
                   call_argument(call, ROLE_TARGET_POINTER);
    return is_read ? WRITES_NOT : WRITES_SURELY;
}

static struct usage transfer_usage(struct project *project, const struct command *command, const struct object *memory,
                                   bool has_moved)
{
    struct usage usage = {0};
    struct moment at = command->at;
    bool is_svm = command->kind == CALL_SVM_MAP || command->kind == CALL_SVM_TRANSFER;
    const struct object *target =
        is_svm ? object_pointed_into(project, moment_beside(at, call_argument(at.node, ROLE_TARGET_POINTER)))
               : object_at(project, moment_beside(at, call_argument(at.node, ROLE_TARGET)));
    add_usage(&usage, relate(project, memory, is_svm ? command->pointer : command->memory, has_moved),
              source_writing(project, command));
    add_usage(&usage, relate(project, memory, target, has_moved), WRITES_SURELY);
    return usage;
}

struct usage usage_of(struct project *project, const struct command *command, const struct object *memory,
                      bool has_moved)
{
    enum call_kind kind = command->kind;
    bool is_transfer =
        (kind >= CALL_READ && kind <= CALL_MAP_IMAGE) || kind == CALL_SVM_MAP || kind == CALL_SVM_TRANSFER;
    bool has_arguments = kind == CALL_FUNCTOR || kind == CALL_NONE;
    if (!memory || !(is_transfer || has_arguments || kind == CALL_LAUNCH))
        return (struct usage){0};
    return (is_transfer     ? transfer_usage
            : has_arguments ? arguments_usage
                            : launch_usage)(project, command, memory, has_moved);
}

bool command_names(struct project *project, const struct command *command, const struct object *memory)
{
    if (command->kind == CALL_LAUNCH)
        return arguments_name(project, command->at, memory);
    for (unsigned i = 0; i < call_argument_count(command->at.node); i++) {
        struct moment argument = moment_beside(command->at, call_argument_at(command->at.node, i));
        if (argument.node->type && objects_are_named_alike(memory, object_given(project, argument)))
            return true;
    }
    return false;
}

/* The program's one queue; NULL if it has several. */
static const struct object *only_queue(struct project *project, const struct unit *unit)
{
    struct object *queue = NULL;
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        if (call_kind(call) != CALL_CREATE_QUEUE || !lists_meet(call->unit->programs, unit->programs))
            continue;
        if (queue)
            return NULL;
        queue = object_of_values(project, flow_values(project, NULL, call));
    }
    return queue;
}

/* The queue of every command that may use an allocation; NULL if there is no one such queue. */
static const struct object *queue_of_users(struct project *project, const struct object *allocation)
{
    const struct object *queue = NULL;
    FOR_EACH (struct node *, call, link_known_calls(project))
        FOR_EACH (struct frame *, frame,
                  node_function(call) && call_argument(call, ROLE_QUEUE) ? flow_frames(project, call) : NULL) {
            const struct command *command = command_at(project, (struct moment){activation_of(project, frame), call});
            if (usage_of(project, command, allocation, true).relation < RELATION_MAYBE)
                continue;
            if (queue && relate(project, queue, command->queue, true) != RELATION_SAME)
                return NULL;
            queue = command->queue;
        }
    return queue;
}

const struct object *queue_of_memory(struct project *project, const struct unit *unit, const struct object *memory)
{
    const struct object *queue = has_foreign_queues(project, unit) ? NULL : only_queue(project, unit);
    queue = queue ? queue : queue_of_users(project, memory);
    return queue && object_only_value(project, queue) && order_of_queue(project, unit, queue) == ORDER_IN_ORDER ? queue
                                                                                                                : NULL;
}
