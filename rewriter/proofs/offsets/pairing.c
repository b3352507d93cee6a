/* Pairs the setters of a buffer with those of its offset.
 *
 * An offset's setter belongs to a setter of the buffer next to it in its block, with no launch between them. It
 * serves that one, and others that run into it. One that belongs to none is managed on its own, and serves every
 * setter that it reaches. So a new setter does not borrow the offset of an earlier launch, and a program that sets one
 * offset for many buffers is left as it is. */
#include "proofs/offsets/pairing.h"

#include "facts/control/control.h"
#include "facts/link/link.h"

struct pairing {
    struct project *project;
    GHashTable *launching, *setting;
};

/* The setters of one parameter and of its offset in one function, by pairing_place. */
struct neighbourhood {
    const struct pairing *pairing;
    const struct control *control;
    GPtrArray *buffers, *offsets, *launches;
};

struct pairing *pairing_new(struct project *project)
{
    g_autoptr(GPtrArray) launches = g_ptr_array_new(), setters = g_ptr_array_new();
    FOR_EACH (struct binding *, binding, project->bindings)
        g_ptr_array_add(setters, binding->call);
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_LAUNCH || call_kind(call) == CALL_FUNCTOR)
            g_ptr_array_add(launches, call);
    struct pairing *pairing = ARENA_NEW(project->arena, struct pairing);
    *pairing = (struct pairing){project, calls_leading_to(project, launches), calls_leading_to(project, setters)};
    return pairing;
}

bool pairing_launches(const struct pairing *pairing, const struct node *node)
{
    return g_hash_table_contains(pairing->launching, node);
}

bool pairing_sets(const struct pairing *pairing, const struct node *node)
{
    return g_hash_table_contains(pairing->setting, node);
}

struct node *pairing_place(const struct pairing *pairing, const struct binding *binding)
{
    struct node *call = binding->call;
    for (const struct frame *frame = binding->frame; frame && frame->call; frame = frame->caller) {
        if (pairing_launches(pairing, frame->call))
            break;
        call = frame->call;
    }
    return call;
}

/* A launch counts from its end, so one in the macro that sets an argument comes after that. */
static bool has_launch_between(const struct neighbourhood *near, const struct node *a, const struct node *b)
{
    uint32_t low = MIN(a->expansion.begin, b->expansion.begin), high = MAX(a->expansion.begin, b->expansion.begin);
    FOR_EACH (struct node *, launch, near->launches)
        if (low < launch->expansion.end && launch->expansion.end <= high)
            return true;
    return false;
}

/* The block that a call is written in. A guard such as `if (err == CL_SUCCESS)` around it alone does not count. */
static const struct node *block_of(const struct node *call)
{
    const struct node *node = call->parent;
    while (node && (node->kind != NODE_BLOCK || span_contains(call->expansion, node->expansion) ||
                    (node->count == 1 && node_is(node->parent, NODE_IF))))
        node = node->parent;
    return node;
}

/* The closest of some setters on one side of another, in its block and with no launch between. */
static const struct node *closest(const struct neighbourhood *near, const GPtrArray *setters, const struct node *from,
                                  int side)
{
    const struct node *found = NULL;
    int64_t least = INT64_MAX;
    FOR_EACH (struct node *, setter, setters) {
        int64_t distance = side * ((int64_t)setter->expansion.begin - from->expansion.begin);
        if (distance >= 0 && distance < least && (setter != from || setters != near->offsets) &&
            block_of(setter) == block_of(from) && !has_launch_between(near, setter, from)) {
            found = setter;
            least = distance;
        }
    }
    return found;
}

/* The buffer before it, unless that has its offset already and another follows. */
static const struct node *owner_of(const struct neighbourhood *near, const struct node *offset)
{
    const struct node *before = closest(near, near->buffers, offset, -1),
                      *after = closest(near, near->buffers, offset, 1);
    const struct node *earlier = before && after ? closest(near, near->offsets, offset, -1) : NULL;
    bool is_taken = earlier && earlier->expansion.begin < offset->expansion.begin && owner_of(near, earlier) == before;
    return before && !is_taken ? before : after;
}

static bool reaches_past_none(const struct neighbourhood *near, const struct node *from, const struct node *to,
                              const GPtrArray *others)
{
    g_autoptr(GPtrArray) avoided = g_ptr_array_new();
    FOR_EACH (struct node *, other, others)
        if (other != from && other != to)
            g_ptr_array_add(avoided, other);
    return control_reaches(near->control, from, to, avoided);
}

static bool serves(const struct neighbourhood *near, const struct node *offset, const struct node *buffer)
{
    const struct node *owner = owner_of(near, offset);
    if (offset == buffer || owner == buffer)
        return true;
    bool is_later = offset->expansion.begin > buffer->expansion.begin;
    if (!owner && !is_later)
        return reaches_past_none(near, offset, buffer, near->offsets);
    if (has_launch_between(near, offset, buffer) ||
        (owner && (owner->expansion.begin < offset->expansion.begin) != is_later))
        return false;
    return is_later ? reaches_past_none(near, buffer, offset, near->buffers)
                    : reaches_past_none(near, offset, buffer, near->buffers);
}

static GPtrArray *places_in(const struct pairing *pairing, const struct kernel_parameter *parameter,
                            const struct node *function)
{
    GPtrArray *places = arena_list(pairing->project->arena);
    FOR_EACH (struct binding *, binding, bindings_of(pairing->project, parameter)) {
        bool may_fit = parameter->kind == PARAMETER_OFFSET ? !binding->is_memory : binding->may_be_memory;
        if (may_fit && node_is_evaluated(pairing_place(pairing, binding)) &&
            node_function(pairing_place(pairing, binding)) == function)
            list_add_once(places, pairing_place(pairing, binding));
    }
    return places;
}

/* Whether some function sets the offset and not the buffer. */
static bool is_set_apart(const struct pairing *pairing, const struct kernel_parameter *parameter)
{
    FOR_EACH (struct binding *, offset, bindings_of(pairing->project, parameter->partner)) {
        if (offset->is_exact && !offset->is_memory &&
            places_in(pairing, parameter, node_function(pairing_place(pairing, offset)))->len == 0)
            return true;
    }
    return false;
}

static struct neighbourhood neighbourhood_of(const struct pairing *pairing, const struct node *function,
                                             const struct kernel_parameter *parameter)
{
    struct neighbourhood near = {pairing, NULL, places_in(pairing, parameter, function),
                                 places_in(pairing, parameter->partner, function), arena_list(pairing->project->arena)};
    if (!function || near.offsets->len == 0)
        return near;
    near.control = control_of(pairing->project, function);
    FOR_EACH_NODE (node, function)
        if (pairing_launches(pairing, node))
            g_ptr_array_add(near.launches, node);
    return near;
}

static bool sets_offset_of(const struct pairing *pairing, const struct node *place,
                           const struct kernel_parameter *parameter)
{
    struct neighbourhood near = neighbourhood_of(pairing, node_function(place), parameter);
    if (!near.control)
        return is_set_apart(pairing, parameter);
    FOR_EACH (struct node *, offset, near.offsets)
        if (serves(&near, offset, place))
            return true;
    return false;
}

bool pairing_sets_offset(const struct pairing *pairing, const struct binding *binding)
{
    FOR_EACH (struct kernel_parameter *, parameter, binding->parameters)
        if (parameter->kind == PARAMETER_GLOBAL && parameter->partner &&
            sets_offset_of(pairing, pairing_place(pairing, binding), parameter))
            return true;
    return false;
}

const struct binding *pairing_own_offset(const struct pairing *pairing, const struct binding *binding)
{
    const struct kernel_parameter *parameter =
        binding->is_exact && binding->parameters->len ? binding->parameters->pdata[0] : NULL;
    const struct node *place = pairing_place(pairing, binding);
    if (!parameter || !parameter->partner)
        return NULL;
    struct neighbourhood near = neighbourhood_of(pairing, node_function(place), parameter);
    const struct binding *own = NULL;
    FOR_EACH (struct binding *, offset, near.control ? bindings_of(pairing->project, parameter->partner) : NULL) {
        const struct node *at = pairing_place(pairing, offset);
        if (!list_has(near.offsets, at) || !serves(&near, at, place))
            continue;
        FOR_EACH (struct node *, buffer, near.buffers)
            if (buffer != place && serves(&near, at, buffer))
                return NULL;
        if (!offset->is_exact || owner_of(&near, at) != place || (own && own->call != offset->call))
            return NULL;
        own = offset;
    }
    return own;
}
