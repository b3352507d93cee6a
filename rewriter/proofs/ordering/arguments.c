/* facts/flow says what all the setters of a kernel may give it. If the memory is among that, a walk back from the
 * launch finds which of them came last. Neither depends on the memory, so each is done once. */
#include "proofs/ordering/arguments.h"

#include "facts/values/values.h"
#include "proofs/ordering/command.h"
#include "proofs/ordering/walk.h"

enum { MAX_STEPS = 1000 };

/* One call of a setter. */
struct passed {
    struct object *kernel, *object;
    int index;
    bool has_moved;       /* between that call and the launch */
    bool may_be_replaced; /* its index is not known, and a buffer is set at a known one after it */
};

/* All that may be set on some kernels. */
struct slots {
    uint64_t indices;
    struct object *any[ANY_INDEX + 1];
    GPtrArray *unknown; /* struct passed: those that only their locations tell apart */
};

struct object *object_given(struct project *project, struct moment argument)
{
    if (type_is_memory(argument.node->type) || type_holds_svm(argument.node->type))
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

static struct object *kernel_at(struct project *project, struct moment call)
{
    return object_at(project, moment_beside(call, call_argument(call.node, ROLE_KERNEL)));
}

static struct passed given_at(struct project *project, struct moment at)
{
    struct node *object = call_argument(at.node, ROLE_OBJECT), *address = call_argument(at.node, ROLE_VALUE);
    struct moment position = moment_origin(project, moment_beside(at, call_argument(at.node, ROLE_INDEX)));
    int64_t index;
    bool is_known = position.node && surely(value_constant(project, position.activation->frame, position.node, &index));
    return (struct passed){.kernel = kernel_at(project, at),
                           .object = object    ? object_given(project, moment_beside(at, object))
                                     : address ? object_at_address(project, moment_beside(at, address))
                                               : NULL,
                           .index = is_known && index >= 0 && index < ANY_INDEX ? (int)index : ANY_INDEX};
}

static struct passed *given_copy(struct project *project, struct passed given)
{
    struct passed *copy = ARENA_NEW(project->arena, struct passed);
    *copy = given;
    return copy;
}

/* By each value of their kernel, and under NULL if that may be unknown. */
static GHashTable *setters_by_kernel(struct project *project)
{
    static const char question;
    static const enum call_kind KINDS[] = {CALL_SET_ARGUMENT, CALL_SET_SVM_ARGUMENT};
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    GHashTable *table = *slot = arena_table(project->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        FOR_EACH (struct moment *, at, moments_of_kind(project, KINDS[i])) {
            struct passed *given = given_copy(project, given_at(project, *at));
            if (!given->object || !given->kernel)
                continue;
            FOR_EACH (struct value *, kernel, given->kernel->values)
                g_ptr_array_add(table_list(project->arena, table, kernel), given);
            if (given->kernel->may_be_unknown)
                g_ptr_array_add(table_list(project->arena, table, NULL), given);
        }
    }
    return table;
}

static const struct slots *slots_of(struct project *project, const struct object *kernel)
{
    static const char question;
    const void *key = kernel->values->len > 1 ? kernel->values : kernel->values->len ? kernel->values->pdata[0] : NULL;
    void **slot = project_memo(project, (struct memo_key){&question, key, NULL, kernel->may_be_unknown});
    if (*slot)
        return *slot;
    struct slots *slots = *slot = ARENA_NEW(project->arena, struct slots);
    slots->unknown = arena_list(project->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *objects[ANY_INDEX + 1] = {0};
    for (unsigned i = 0; i < kernel->values->len + kernel->may_be_unknown; i++) {
        const void *value = i < kernel->values->len ? kernel->values->pdata[i] : NULL;
        FOR_EACH (struct passed *, given, g_hash_table_lookup(setters_by_kernel(project), value)) {
            if (!g_hash_table_add(seen, given))
                continue;
            slots->indices |= 1ULL << given->index;
            objects[given->index] = objects[given->index] ? objects[given->index] : g_ptr_array_new();
            g_ptr_array_add(objects[given->index], given->object);
            if (given->object->may_be_unknown)
                g_ptr_array_add(slots->unknown, given);
        }
    }
    for (int index = 0; index <= ANY_INDEX; index++) {
        g_autoptr(GPtrArray) list = objects[index];
        slots->any[index] = list ? object_of_any(project, list) : NULL;
    }
    return slots;
}

/* A path's facts are the indices whose last setter it has found. */
struct last_setters {
    struct walk walk;
    const struct object *kernel;
    uint64_t wanted, unfound;
    GPtrArray *found;    /* struct passed */
    GPtrArray *assigned; /* struct location: on any path so far */
};

static void note_setter(struct last_setters *search, struct passed given)
{
    const struct location *location = given.object ? given.object->location : NULL;
    given.has_moved = search->walk.has_stepped_over && location_has_outside_index(location);
    FOR_EACH (struct location *, target, location ? search->assigned : NULL)
        given.has_moved |= location_depends_on(location, target);
    g_ptr_array_add(search->found, given_copy(search->walk.project, given));
}

enum { PHASE_PAST_SETTER = 1, PHASE_PAST_BUFFER = 2 };

static bool visit_backwards(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct last_setters *search = (struct last_setters *)walk;
    if (action->kind == ACTION_ASSIGN)
        g_ptr_array_add(search->assigned, location_written(walk->project, moment_beside(at, action->operand)));
    enum call_kind kind = action->kind == ACTION_COMMAND ? call_kind(at.node) : CALL_NONE;
    bool is_setter = kind == CALL_SET_ARGUMENT || kind == CALL_SET_SVM_ARGUMENT;
    if ((!is_setter && kind != CALL_LAUNCH) ||
        relate(walk->project, search->kernel, kernel_at(walk->project, at), false) < RELATION_MAYBE)
        return true;
    /* Setters that count their indices start again after each launch. */
    if (!is_setter && path->phase & PHASE_PAST_SETTER)
        path->facts |= 1ULL << ANY_INDEX;
    struct passed given = is_setter ? given_at(walk->project, at) : (struct passed){0};
    if (is_setter && !(path->facts >> given.index & 1)) {
        given.may_be_replaced = given.index == ANY_INDEX && path->phase & PHASE_PAST_BUFFER;
        if (search->wanted >> given.index & 1)
            note_setter(search, given);
        path->facts |= given.index == ANY_INDEX ? 0 : 1ULL << given.index & search->wanted;
        path->phase |= PHASE_PAST_SETTER | (given.object && given.index != ANY_INDEX ? PHASE_PAST_BUFFER : 0);
    }
    return search->wanted & ~path->facts;
}

static void leave_backwards(struct walk *walk, const struct path *path)
{
    struct last_setters *search = (struct last_setters *)walk;
    if (!function_is_main(activation_outermost(walk->start.activation)->frame->function))
        search->unfound |= search->wanted & ~path->facts & ~((uint64_t)(path->phase != 0) << ANY_INDEX);
}

static const struct last_setters *last_setters_of(struct project *project, struct moment launch, uint64_t wanted)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, launch.activation, launch.node, (int64_t)wanted});
    if (*slot)
        return *slot;
    g_autoptr(GPtrArray) assigned = g_ptr_array_new();
    struct last_setters *search = *slot = ARENA_NEW(project->arena, struct last_setters);
    *search = (struct last_setters){
        .walk = {project, launch, .is_backward = true, .ignores = ~(CONDUCT_SETS | CONDUCT_STORES),
                 .visit = visit_backwards, .leave = leave_backwards,
                 .steps_left = settings_budget(project->settings, MAX_STEPS)},
        .kernel = kernel_at(project, launch),
        .wanted = wanted,
        .found = arena_list(project->arena),
        .assigned = assigned,
    };
    if (!surely(walk_paths(&search->walk)))
        search->unfound = wanted;
    search->assigned = NULL;
    return search;
}

/* How the memory is related to what any setter gives each index. */
struct prospects {
    uint64_t indices; /* that it may be given to */
    uint8_t relations[ANY_INDEX + 1];
};

static const struct prospects *prospects_of(struct project *project, const struct slots *slots,
                                            const struct object *memory)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, slots, memory, 0});
    if (*slot)
        return *slot;
    struct prospects *prospects = *slot = ARENA_NEW(project->arena, struct prospects);
    for (int index = 0; index <= ANY_INDEX; index++) {
        prospects->relations[index] = relate(project, memory, slots->any[index], true);
        prospects->indices |= (uint64_t)(prospects->relations[index] >= RELATION_SIBLING) << index;
    }
    FOR_EACH (struct passed *, given, memory->may_be_unknown ? slots->unknown : NULL) {
        uint8_t *relation = &prospects->relations[given->index];
        if (*relation < RELATION_MAYBE && locations_may_meet(memory->location, given->object->location))
            *relation = RELATION_MAYBE;
        prospects->indices |= 1ULL << given->index;
    }
    return prospects;
}

void relate_arguments(struct project *project, struct moment launch, const struct object *memory, bool has_moved,
                      enum relation relations[ANY_INDEX + 1])
{
    const struct object *kernel = kernel_at(project, launch);
    const struct prospects *prospects = kernel ? prospects_of(project, slots_of(project, kernel), memory) : NULL;
    if (!prospects || !prospects->indices)
        return;
    const struct last_setters *search = last_setters_of(project, launch, prospects->indices);
    uint64_t differing = 0; /* indices that some path gives anything else */
    FOR_EACH (struct passed *, given, search->found) {
        enum relation relation = relate(project, memory, given->object, has_moved || given->has_moved);
        relation = given->may_be_replaced ? MIN(relation, RELATION_MAYBE) : relation;
        relations[given->index] = MAX(relations[given->index], relation);
        if (relation != RELATION_SAME && (given->index != ANY_INDEX || relation >= RELATION_SIBLING))
            differing |= 1ULL << given->index;
    }
    for (int index = 0; index <= ANY_INDEX; index++) {
        if (search->unfound >> index & 1) {
            relations[index] = MAX(relations[index], prospects->relations[index]);
            if (prospects->relations[index] != RELATION_SAME || !object_only_value(project, kernel))
                differing |= 1ULL << index;
        }
        if (differing >> index & 1)
            relations[index] = MIN(relations[index], RELATION_MAYBE);
    }
}

static const struct location *whole_of(const struct location *location)
{
    while (location && location->kind == LOCATION_ELEMENT)
        location = location->parent;
    return location;
}

bool objects_are_named_alike(const struct object *a, const struct object *b)
{
    const struct location *first = whole_of(a ? a->location : NULL), *second = whole_of(b ? b->location : NULL);
    if (!locations_may_meet(first, second) || first->kind != LOCATION_FIELD)
        return locations_may_meet(first, second);
    first = whole_of(first->parent), second = whole_of(second->parent);
    return (first->kind != LOCATION_FIELD && second->kind != LOCATION_FIELD) || first->symbol == second->symbol;
}

bool arguments_name(struct project *project, struct moment launch, const struct object *memory)
{
    const struct object *kernel = kernel_at(project, launch);
    uint64_t indices = kernel ? prospects_of(project, slots_of(project, kernel), memory)->indices : 0;
    FOR_EACH (struct passed *, given, indices ? last_setters_of(project, launch, indices)->found : NULL)
        if (objects_are_named_alike(memory, given->object) &&
            relate(project, kernel, given->kernel, false) == RELATION_SAME)
            return true;
    return false;
}
