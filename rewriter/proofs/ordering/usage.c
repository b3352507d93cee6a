/* Transfers name their memory. For a launch, facts/flow first lists the setters that may give its kernel the memory;
 * if there are any, a walk back from the launch finds which of them came last. */
#include "proofs/ordering/usage.h"

#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "facts/values/values.h"
#include "proofs/ordering/ordering.h"
#include "proofs/ordering/walk.h"

#include <string.h>

enum { ANY_INDEX = 63 }; /* stands for an index that is not known, or too large to keep apart */

struct setter {
    struct moment at;
    struct object *kernel, *given;
    int index;
};

static void add_usage(struct usage *usage, enum relation relation, enum writing writing)
{
    if (relation < RELATION_SIBLING)
        return;
    if (relation > usage->relation || (relation == usage->relation && writing > usage->writing))
        usage->writing = relation == RELATION_SAME ? writing : MAX(writing, usage->writing);
    usage->relation = MAX(usage->relation, relation);
}

static struct object *object_given(struct project *project, struct moment argument)
{
    if (type_is_memory(argument.node->type))
        return object_at(project, argument);
    bool is_pointer = type_referent(argument.node->type)->kind == TYPE_POINTER;
    return is_pointer ? object_pointed_into(project, argument) : NULL;
}

/* `sizeof p, &p` may give a buffer, or SVM by mistake; the address of a number gives neither. */
static struct object *object_at_address(struct project *project, struct moment address)
{
    struct moment origin = moment_origin(project, address);
    struct node *variable = node_address_of(origin.node);
    if (variable)
        return object_given(project, moment_beside(origin, variable));
    return node_is_null(origin.node) ? NULL : object_behind(project, address);
}

static bool is_setter(const struct node *call)
{
    return call_kind(call) == CALL_SET_ARGUMENT || call_kind(call) == CALL_SET_SVM_ARGUMENT;
}

static struct setter *setter_at(struct project *project, struct moment at)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, at.activation, at.node, 0});
    if (*slot)
        return *slot;
    struct setter *setter = *slot = ARENA_NEW(project->arena, struct setter);
    struct node *object = call_argument(at.node, ROLE_OBJECT), *address = call_argument(at.node, ROLE_VALUE);
    struct moment position = moment_origin(project, moment_beside(at, call_argument(at.node, ROLE_INDEX)));
    int64_t index;
    bool is_known = position.node && surely(value_constant(project, position.activation->frame, position.node, &index));
    setter->at = at;
    setter->index = is_known && index >= 0 && index < ANY_INDEX ? (int)index : ANY_INDEX;
    setter->kernel = object_at(project, moment_beside(at, call_argument(at.node, ROLE_KERNEL)));
    if (object || address)
        setter->given = object ? object_given(project, moment_beside(at, object))
                               : object_at_address(project, moment_beside(at, address));
    return setter;
}

static const GPtrArray *all_setters(struct project *project)
{
    if (project->ordering->setters)
        return project->ordering->setters;
    project->ordering->setters = arena_list(project->arena);
    FOR_EACH (struct node *, call, link_known_calls(project))
        FOR_EACH (struct frame *, frame, is_setter(call) && node_function(call) ? flow_frames(project, call) : NULL) {
            struct setter *setter = setter_at(project, (struct moment){activation_of(project, frame), call});
            if (setter->given && setter->kernel)
                g_ptr_array_add(project->ordering->setters, setter);
        }
    return project->ordering->setters;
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

static enum writing parameter_writing(const struct kernel_parameter *parameter)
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
    FOR_EACH (struct value *, value, memory->values)
        if (!(flags_of_value(project, value).bits & MEM_READ_ONLY))
            return false;
    return !memory->may_be_unknown;
}

static enum writing kernel_writing(struct project *project, const struct command *launch, int index,
                                   const struct object *given)
{
    if (is_read_only(project, given))
        return WRITES_NOT;
    enum writing least = WRITES_SURELY, most = WRITES_NOT;
    FOR_EACH (struct kernel *, kernel,
              kernels_of(project, launch->at.activation->frame, call_argument(launch->at.node, ROLE_KERNEL))) {
        enum writing writing =
            index < (int)kernel->parameters->len ? parameter_writing(kernel->parameters->pdata[index]) : WRITES_MAYBE;
        least = MIN(least, writing);
        most = MAX(most, writing);
    }
    return least == most ? least : WRITES_MAYBE;
}

/* A path's facts are the indices whose last setter it has found. */
struct search {
    struct walk walk;
    const struct object *kernel, *memory;
    bool has_moved;
    uint64_t wanted;
    enum relation least[ANY_INDEX + 1], most[ANY_INDEX + 1]; /* over the paths */
    enum relation anywhere[ANY_INDEX + 1];                   /* over all the setters, for paths that find none */
};

static void note_argument(struct search *search, int index, enum relation relation)
{
    search->least[index] = MIN(search->least[index], relation);
    search->most[index] = MAX(search->most[index], relation);
}

static bool visit_backwards(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    enum { HAS_SEEN_SETTER = 1 };
    struct search *search = (struct search *)walk;
    if (action->kind != ACTION_COMMAND)
        return true;
    struct object *kernel = object_at(walk->project, moment_beside(at, call_argument(at.node, ROLE_KERNEL)));
    if (relate(walk->project, search->kernel, kernel, false) < RELATION_MAYBE)
        return true;
    /* Setters that count their indices start again after each launch. */
    if (call_kind(at.node) == CALL_LAUNCH && path->phase == HAS_SEEN_SETTER)
        path->facts |= 1ULL << ANY_INDEX;
    const struct setter *setter = is_setter(at.node) ? setter_at(walk->project, at) : NULL;
    if (setter && !(path->facts >> setter->index & 1)) {
        enum relation relation =
            relate(walk->project, search->memory, setter->given, search->has_moved || path->has_moved[0]);
        if (setter->index != ANY_INDEX || relation >= RELATION_SIBLING)
            note_argument(search, setter->index, relation);
        path->facts |= setter->index == ANY_INDEX ? 0 : 1ULL << setter->index;
        path->phase = HAS_SEEN_SETTER;
    }
    return search->wanted & ~path->facts;
}

static void note_unfound(struct search *search, uint64_t indices)
{
    for (int index = 0; index <= ANY_INDEX; index++)
        if (indices >> index & 1)
            note_argument(search, index, search->anywhere[index]);
}

static void leave_backwards(struct walk *walk, const struct path *path)
{
    struct search *search = (struct search *)walk;
    bool is_first_launch = function_is_main(activation_outermost(walk->start.activation)->frame->function);
    if (!is_first_launch)
        note_unfound(search, search->wanted & ~path->facts & ~((uint64_t)(path->phase != 0) << ANY_INDEX));
}

static const GPtrArray *setters_of(struct project *project, const struct object *kernel)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, kernel, NULL, 0});
    if (!*slot) {
        *slot = arena_list(project->arena);
        FOR_EACH (struct setter *, setter, all_setters(project))
            if ((kernel->may_be_unknown && setter->kernel->may_be_unknown) ||
                relate(project, kernel, setter->kernel, true) >= RELATION_MAYBE)
                g_ptr_array_add(*slot, setter);
    }
    return *slot;
}

static void list_candidates(struct project *project, struct search *search)
{
    uint64_t mixed = 0; /* indices that some setter gives anything else */
    FOR_EACH (struct setter *, setter, setters_of(project, search->kernel)) {
        enum relation relation = relate(project, search->memory, setter->given, true);
        bool is_open = relation == RELATION_UNTOLD && search->memory->may_be_unknown && setter->given->may_be_unknown;
        search->wanted |= (uint64_t)(relation >= RELATION_SIBLING || is_open) << setter->index;
        mixed |= (uint64_t)(relation != RELATION_SAME) << setter->index;
        search->anywhere[setter->index] = MAX(search->anywhere[setter->index], relation);
    }
    for (int index = 0; index <= ANY_INDEX; index++) {
        search->least[index] = RELATION_SAME;
        if (mixed >> index & 1 || !object_only_value(project, search->kernel))
            search->anywhere[index] = MIN(search->anywhere[index], RELATION_MAYBE);
    }
}

static struct usage launch_usage(struct project *project, const struct command *launch, const struct object *memory,
                                 bool has_moved)
{
    struct usage usage = {0};
    struct search search = {
        .walk = {project, launch->at, .is_backward = true, .watched = {memory->location}, .visit = visit_backwards,
                 .leave = leave_backwards},
        .kernel = object_at(project, moment_beside(launch->at, call_argument(launch->at.node, ROLE_KERNEL))),
        .memory = memory,
        .has_moved = has_moved,
    };
    if (search.kernel)
        list_candidates(project, &search);
    if (search.wanted)
        walk_paths(&search.walk);
    if (search.walk.is_cut_short)
        note_unfound(&search, search.wanted);
    for (int index = 0; index <= ANY_INDEX; index++) {
        enum relation most = search.most[index];
        if (most >= RELATION_SIBLING)
            add_usage(&usage, search.least[index] == most ? most : MIN(most, RELATION_MAYBE),
                      kernel_writing(project, launch, index, memory));
    }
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

static enum writing source_writing(struct project *project, const struct command *command)
{
    const struct node *call = command->at.node;
    if (command_is_map(command)) {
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
    static const char question;
    enum call_kind kind = command->kind;
    bool is_transfer =
        (kind >= CALL_READ && kind <= CALL_MAP_IMAGE) || kind == CALL_SVM_MAP || kind == CALL_SVM_TRANSFER;
    bool has_arguments = kind == CALL_FUNCTOR || kind == CALL_NONE;
    if (!memory || !(is_transfer || has_arguments || kind == CALL_LAUNCH))
        return (struct usage){0};
    void **slot = project_memo(project, (struct memo_key){&question, command, memory, has_moved});
    if (!*slot) {
        struct usage *usage = *slot = ARENA_NEW(project->arena, struct usage);
        *usage = (is_transfer     ? transfer_usage
                  : has_arguments ? arguments_usage
                                  : launch_usage)(project, command, memory, has_moved);
    }
    return *(struct usage *)*slot;
}
