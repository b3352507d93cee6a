/* An offset's setter goes with a buffer's if a path joins them that passes no launch and no other setter of the buffer.
 *
 * A buffer with no such setter gets what was set earlier. That is a mistake where every offset of the parameter is 0 or
 * the origin of a checked region, as those belong to their buffers. Any other offset is the program's own business. */
#include "proofs/offsets/pairing.h"

#include "facts/calls/calls.h"
#include "facts/control/control.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "model/handle.h"
#include "proofs/offsets/launcher.h"

static bool leads_to(struct project *project, const struct node *node, enum call_kind kind, enum call_kind other)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){.question = &question, .number = kind});
    if (!*slot) {
        g_autoptr(GPtrArray) calls = g_ptr_array_new();
        FOR_EACH (struct node *, call, link_known_calls(project))
            if (call_kind(call) == kind || call_kind(call) == other)
                g_ptr_array_add(calls, call);
        *slot = calls_leading_to(project, calls);
    }
    return g_hash_table_contains(*slot, node);
}

bool node_may_launch(struct project *project, const struct node *node)
{
    return leads_to(project, node, CALL_LAUNCH, CALL_FUNCTOR);
}

bool node_may_set(struct project *project, const struct node *node)
{
    return leads_to(project, node, CALL_SET_ARGUMENT, CALL_SET_SVM_ARGUMENT);
}

bool node_may_release(struct project *project, const struct node *node)
{
    return leads_to(project, node, CALL_RELEASE, CALL_RELEASE);
}

struct node *binding_place(struct project *project, const struct binding *binding)
{
    struct node *call = binding->call;
    for (const struct frame *frame = binding->frame; frame && frame->call && !node_may_launch(project, frame->call);
         frame = frame->caller)
        call = frame->call;
    return call;
}

/* The value that a binding gives, without `&` and as far out as it is known; no node if only a pointer is. */
static struct occurrence given_by(struct project *project, const struct binding *binding)
{
    struct occurrence given = {binding->argument, binding->frame};
    if (binding->argument == call_argument(binding->call, ROLE_VALUE)) {
        given = value_origin(project, given.frame, given.node);
        given.node = node_address_of(given.node);
    }
    return given;
}

bool binding_may_be_offset(struct project *project, const struct binding *binding)
{
    const struct node *value = given_by(project, binding).node;
    const struct type *type = value ? type_referent(value->type) : NULL;
    int64_t size;
    /* Local memory has a size and no value. */
    if (node_is_null(call_argument(binding->call, ROLE_VALUE)) || (type && type_is_class(type, "cl::LocalSpaceArg")))
        return false;
    if (binding->is_memory || (type && type->size > 0 && type->kind != TYPE_RECORD && type->kind != TYPE_ARRAY &&
                               (type->kind != TYPE_INTEGER || type->size != sizeof(uint64_t))))
        return false;
    return !surely(value_constant(project, binding->frame, call_argument(binding->call, ROLE_SIZE), &size)) ||
           size == sizeof(uint64_t);
}

static bool is_origin(const struct node *value)
{
    value = node_bare(node_is(value, NODE_CHOICE) ? value->children[1] : value);
    return node_is(value, NODE_MEMBER) && value->symbol && value->symbol->owner &&
           g_str_has_suffix(value->symbol->owner->name, "cl_buffer_region");
}

/* Whether a variable is only ever given 0 or what `fits` accepts, and that at least once. */
static bool only_holds(struct project *project, const struct node *name, bool (*fits)(const struct node *value))
{
    const struct symbol *variable = node_variable(handle_inside(name));
    const struct node *first = variable ? node_child(variable->definition, 0) : NULL;
    bool is_given = first && fits(first);
    if (!variable || variable->kind != SYMBOL_LOCAL || (first && !is_given && !handle_is_null(first)))
        return false;
    FOR_EACH (const struct write *, write, writes_of(project, name->unit, variable)->all) {
        if (write->kind == WRITE_UPDATE ||
            (write->kind == WRITE_ASSIGN && !fits(write->value) && !handle_is_null(write->value)))
            return false;
        is_given |= write->kind == WRITE_ASSIGN && fits(write->value);
    }
    return is_given;
}

bool is_retained_region(const struct node *value)
{
    value = handle_inside(value);
    return node_is(value, NODE_CALL) && value->symbol && g_str_equal(value->symbol->name, "clm_retain_region");
}

static bool gives(struct project *project, const struct binding *binding, bool (*fits)(const struct node *value))
{
    struct occurrence given = given_by(project, binding);
    if (!given.node)
        return false;
    const struct node *origin = value_origin(project, given.frame, given.node).node;
    return fits(origin) || only_holds(project, origin, fits) || only_holds(project, given.node, fits);
}

static bool gives_zero(struct project *project, const struct binding *binding)
{
    struct occurrence given = given_by(project, binding);
    int64_t number;
    return given.node && surely(value_constant(project, given.frame, given.node, &number)) && number == 0;
}

/* The setters of one parameter and of its offset. */
struct pair {
    struct project *project;
    GHashTable *buffers, *offsets; /* binding_place -> bindings */
    GPtrArray *offset_places;
    bool is_set_apart; /* some function sets the offset and not the buffer */
    bool has_own;      /* some offset is neither 0 nor a checked region's */
    bool has_region;   /* some offset is a checked region's */
    bool has_zero;     /* some buffer is followed by a 0 */
};

/* The setters that are next to one on one side, with no launch between. */
struct neighbours {
    const struct pair *pair;
    const struct node *ignored, *buffer, *offset;
    unsigned buffers, offsets;
};

static bool meet_neighbour(const struct point *point, void *context)
{
    struct neighbours *found = context;
    const struct node *node = point->node;
    if (point->kind != POINT_NODE || (node->kind != NODE_CALL && node->kind != NODE_UNSEEN) || node == found->ignored)
        return true;
    if (g_hash_table_contains(found->pair->offsets, node)) {
        found->offset = node;
        found->offsets++;
    } else if (g_hash_table_contains(found->pair->buffers, node)) {
        found->buffer = node;
        found->buffers++;
    } else {
        return !node_may_launch(found->pair->project, node);
    }
    return false;
}

static struct neighbours search(struct neighbours found, const struct node *place, enum direction direction)
{
    if (node_function(place))
        control_walk(control_of(found.pair->project, node_function(place)), place, direction, meet_neighbour, &found);
    return found;
}

static struct neighbours neighbours_of(const struct pair *pair, const struct node *place, enum direction direction)
{
    return search((struct neighbours){.pair = pair}, place, direction);
}

static void survey_offset(struct pair *pair, const struct binding *binding, GHashTable *functions)
{
    const struct node *place = binding_place(pair->project, binding);
    bool has_buffer = g_hash_table_contains(pair->buffers, place) || neighbours_of(pair, place, BACKWARD).buffer;
    if (gives_zero(pair->project, binding)) {
        pair->has_zero |= has_buffer;
        return;
    }
    pair->has_region |= gives(pair->project, binding, is_origin);
    pair->has_own |= !has_buffer || !gives(pair->project, binding, is_origin);
    pair->is_set_apart |= binding->is_exact && !g_hash_table_contains(functions, node_function(place));
}

static const struct pair *pair_of(struct project *project, const struct kernel_parameter *parameter)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){.question = &question, .first = parameter});
    if (*slot)
        return *slot;
    struct arena *arena = project->arena;
    struct pair *pair = *slot = ARENA_NEW(arena, struct pair);
    *pair = (struct pair){project, arena_table(arena), arena_table(arena), .offset_places = arena_list(arena)};
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct binding *, binding, bindings_of(project, parameter)) {
        const struct node *place = binding_place(project, binding);
        if (binding->may_be_memory && node_is_evaluated(place)) {
            g_ptr_array_add(table_list(arena, pair->buffers, place), binding);
            g_hash_table_add(functions, node_function(place));
        }
    }
    FOR_EACH (struct binding *, binding, bindings_of(project, parameter->partner)) {
        struct node *place = binding_place(project, binding);
        if (!binding_may_be_offset(project, binding) || !node_is_evaluated(place) ||
            launcher_omits_offset(project, binding, parameter))
            continue;
        if (!g_hash_table_contains(pair->offsets, place))
            g_ptr_array_add(pair->offset_places, place);
        g_ptr_array_add(table_list(arena, pair->offsets, place), binding);
    }
    FOR_EACH (const struct node *, place, pair->offset_places)
        FOR_EACH (const struct binding *, binding, g_hash_table_lookup(pair->offsets, place))
            survey_offset(pair, binding, functions);
    return pair;
}

/* An offset that follows another setter of the buffer is that one's. */
static bool is_set_beside(const struct pair *pair, const struct node *place)
{
    if (g_hash_table_contains(pair->offsets, place) || neighbours_of(pair, place, FORWARD).offset)
        return true;
    const struct node *before = neighbours_of(pair, place, BACKWARD).offset;
    return before && !neighbours_of(pair, before, BACKWARD).buffer;
}

/* A setter of the offset that runs before a place on every path of its function. */
static const struct node *offset_before(const struct pair *pair, const struct node *place)
{
    const struct node *function = node_function(place), *found = NULL;
    FOR_EACH (const struct node *, offset, function ? pair->offset_places : NULL)
        if (node_function(offset) == function && control_dominates(control_of(pair->project, function), offset, place))
            found = offset;
    return found;
}

/* To set the buffer that the offset came with a second time would serve no purpose if the offset were meant to stay. */
static bool sets_same_buffer(const struct pair *pair, const struct node *offset, const struct binding *binding)
{
    const struct node *buffer = given_by(pair->project, binding).node;
    FOR_EACH (struct binding *, other, g_hash_table_lookup(pair->buffers, neighbours_of(pair, offset, BACKWARD).buffer))
        if (node_variable(buffer) && nodes_alike(buffer, given_by(pair->project, other).node))
            return true;
    return false;
}

static enum pairing pairing_in(const struct pair *pair, const struct binding *binding)
{
    struct project *project = pair->project;
    const struct node *place = binding_place(project, binding);
    if (pair->offset_places->len && is_set_beside(pair, place))
        return PAIRING_BESIDE;
    if (pair->is_set_apart)
        return PAIRING_KEPT;
    if (gives(project, binding, is_retained_region))
        return PAIRING_DOUBTFUL;
    if (!pair->has_own) {
        bool is_always_zero = true;
        FOR_EACH (const struct node *, offset, pair->offset_places)
            FOR_EACH (const struct binding *, setter,
                      is_always_zero ? g_hash_table_lookup(pair->offsets, offset) : NULL)
                is_always_zero &= gives_zero(project, setter);
        return is_always_zero && offset_before(pair, place) ? PAIRING_KEPT : PAIRING_NONE;
    }
    const struct node *before = offset_before(pair, place);
    if (before)
        return sets_same_buffer(pair, before, binding) ? PAIRING_DOUBTFUL : PAIRING_KEPT;
    return pair->has_zero ? PAIRING_NONE : PAIRING_DOUBTFUL;
}

/* The offset may still be set beside the launcher's loop, or beside a call that leads to it. One that was set
 * earlier cannot be meant to stay where a region's origin may have replaced it. */
static enum pairing pairing_of_launcher(const struct pair *pair, const struct binding *binding)
{
    enum pairing pairing = pair->is_set_apart && !pair->has_region ? PAIRING_KEPT : PAIRING_DOUBTFUL;
    const struct frame *frame = binding->frame;
    for (const struct node *call = binding->call; call;
         call = frame ? frame->call : NULL, frame = frame ? frame->caller : NULL) {
        struct neighbours around = {.pair = pair, .ignored = call};
        const struct node *before = search(around, call, BACKWARD).offset, *earlier = offset_before(pair, call);
        if ((before && !search(around, before, BACKWARD).buffer) ||
            (!node_may_launch(pair->project, call) && search(around, call, FORWARD).offset))
            return PAIRING_BESIDE;
        if (earlier && earlier != call && !pair->has_region)
            pairing = PAIRING_KEPT;
    }
    return pairing;
}

enum pairing pairing_of(struct project *project, const struct binding *binding)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){.question = &question, .first = binding});
    if (!*slot) {
        enum pairing best = PAIRING_NONE, most = PAIRING_BESIDE;
        FOR_EACH (struct kernel_parameter *, parameter, binding->parameters) {
            if (parameter->kind != PARAMETER_GLOBAL || !parameter->partner)
                continue;
            bool omits = launcher_omits_offset(project, binding, parameter);
            if (!omits && best == PAIRING_BESIDE)
                continue;
            enum pairing pairing = (omits ? pairing_of_launcher : pairing_in)(pair_of(project, parameter), binding);
            best = MAX(best, pairing);
            most = omits ? MIN(most, pairing) : most;
        }
        *slot = GINT_TO_POINTER(MIN(best, most) + 1);
    }
    return GPOINTER_TO_INT(*slot) - 1;
}

const struct binding *pairing_own_offset(struct project *project, const struct binding *binding)
{
    const struct kernel_parameter *parameter =
        binding->is_exact && binding->parameters->len ? binding->parameters->pdata[0] : NULL;
    if (!parameter || !parameter->partner)
        return NULL;
    const struct pair *pair = pair_of(project, parameter);
    struct neighbours after = neighbours_of(pair, binding_place(project, binding), FORWARD);
    if (after.offsets != 1 || neighbours_of(pair, after.offset, BACKWARD).buffers != 1)
        return NULL;
    const GPtrArray *setters = g_hash_table_lookup(pair->offsets, after.offset);
    const struct binding *own = setters->pdata[0];
    FOR_EACH (const struct binding *, setter, setters)
        if (!setter->is_exact || setter->call != own->call)
            return NULL;
    return own;
}

bool pairing_has_own_offsets(struct project *project, const struct kernel_parameter *parameter)
{
    return parameter->kind == PARAMETER_GLOBAL && parameter->partner && pair_of(project, parameter)->has_own;
}

/* An offset that is set earlier in the same function is safe from a setter that the function does not lead to. */
static bool may_intervene(const struct pair *pair, const struct binding *binding, const struct binding *dependent)
{
    const struct node *place = binding_place(pair->project, dependent);
    if (!offset_before(pair, place))
        return true;
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    g_ptr_array_add(calls, binding_place(pair->project, binding));
    GHashTable *leading = calls_leading_to(pair->project, calls);
    FOR_EACH_NODE (node, node_function(place))
        if (g_hash_table_contains(leading, node))
            return true;
    return false;
}

const struct binding *pairing_dependent(struct project *project, const struct binding *binding,
                                        const struct kernel_parameter *parameter)
{
    static const char question;
    if (!pairing_has_own_offsets(project, parameter))
        return NULL;
    void **slot = project_memo(project, (struct memo_key){.question = &question, .first = parameter});
    if (!*slot) {
        *slot = arena_list(project->arena);
        FOR_EACH (struct binding *, other, bindings_of(project, parameter))
            if (other->may_be_memory && !call_is_twin(other->call) && !values_have(other->values, VALUE_SLICE) &&
                pairing_of(project, other) == PAIRING_KEPT)
                g_ptr_array_add(*slot, other);
    }
    FOR_EACH (const struct binding *, dependent, *slot)
        if (may_intervene(pair_of(project, parameter), binding, dependent))
            return dependent;
    return NULL;
}

bool offset_is_set_by_hand(struct project *project, const struct binding *binding)
{
    enum pairing pairing = pairing_of(project, binding);
    FOR_EACH (const struct kernel_parameter *, parameter, binding->parameters)
        if (pairing_dependent(project, binding, parameter) ||
            (pairing == PAIRING_KEPT && pairing_has_own_offsets(project, parameter)))
            return true;
    return pairing == PAIRING_BESIDE;
}
