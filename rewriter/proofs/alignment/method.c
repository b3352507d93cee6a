/* Each `try_` function fills a rewrite and says whether it will do. `choose_rewrite` takes the first that does. */
#include "proofs/alignment/method.h"
#include "edit/embedding.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/placement.h"
#include "proofs/alignment/stretch.h"
#include "proofs/alignment/varying.h"
#include "proofs/alignment/versions.h"

#include <string.h>

static bool same_shape(const struct type *a, const struct type *b)
{
    const struct type *x = type_scalar(a), *y = type_scalar(b);
    return type_lanes(a) == type_lanes(b) && x->kind == y->kind && x->size == y->size && x->is_signed == y->is_signed &&
           a->alignment == b->alignment;
}

static bool same_target(const struct type *a, const struct type *b)
{
    return same_shape(a, b) && a->space == b->space && a->is_volatile == b->is_volatile;
}

static void serve(const struct chooser *chooser, struct rewrite *rewrite, const struct node *node)
{
    struct access *access = g_hash_table_lookup(chooser->accesses, node);
    if (access)
        list_add_once(rewrite->accesses, access);
    list_add_once(rewrite->functions, node_function(node));
}

/* Lanes, unless some base does not promise that much or the type may have none: then the least that any promises.
 * Says whether the rewrite serves the access that needs it. */
static bool find_unit(struct rewrite *rewrite)
{
    uint32_t least = WIDEST_ALIGNMENT;
    FOR_EACH (const struct access *, access, rewrite->accesses) {
        least = MIN(least, lane_size(access->type));
        rewrite->is_capped |= (access->written.variations & MAY_BE_RECORD) != 0;
        FOR_EACH (const struct reach *, reach, access->reaches) {
            bool has_other_lanes = access->may_widen && !reach->may_widen && reach_falls_short(access, reach);
            rewrite->is_capped |= has_other_lanes || reach_alignment(reach) < lane_size(access->type);
            least = MIN(least, assured_alignment(reach));
        }
    }
    rewrite->unit = rewrite->is_capped ? least : lane_size(rewrite->type);
    return list_has(rewrite->accesses, rewrite->access);
}

static struct written_type note_type(const struct chooser *chooser, struct rewrite *rewrite, struct span place)
{
    const struct node *pointer = rewrite->access->pointer;
    struct written_type written = written_pointee(chooser->spellings, pointer, place);
    rewrite->lacks_type_above = !pointee_exists_at_anchor(chooser->spellings->project, pointer, written.at);
    rewrite->variations = written.variations;
    return written;
}

static bool takes_macros(const struct chooser *chooser, const struct rewrite *rewrite)
{
    return source_takes_directives(chooser->spellings->project, rewrite->target.source);
}

static bool takes_functions(const struct chooser *chooser, const struct rewrite *rewrite)
{
    return source_takes_definitions(chooser->spellings->project, rewrite->target.source);
}

/* A built-in function that is given no pointer or pipe has no effect that a second call would add to. */
static bool is_pure(const struct node *node)
{
    if (node->kind != NODE_CALL)
        return node->kind != NODE_ASSIGN && node->kind != NODE_UNKNOWN && node->kind != NODE_STATEMENTS &&
               !node_is_step(node) && !(node->type && node->type->is_volatile);
    for (unsigned i = 0; i < call_argument_count(node); i++)
        if (call_argument_at(node, i)->type->kind == TYPE_POINTER ||
            call_argument_at(node, i)->type->kind == TYPE_ARRAY)
            return false;
    return node->symbol && node->symbol->is_system && !strstr(node->symbol->name, "pipe");
}

/* Text that is moved or repeated cannot be edited as well, and text that is repeated must have no effect. */
static bool may_move(const struct chooser *chooser, const struct node *root, bool is_repeated)
{
    FOR_EACH_NODE (node, root) {
        const struct access *inner = node == root ? NULL : g_hash_table_lookup(chooser->accesses, node);
        if (inner && (access_falls_short(inner) || inner->type->kind == TYPE_VECTOR))
            return false;
        if (is_repeated && !is_pure(node))
            return false;
    }
    return true;
}

/* The lvalue, or the parentheses around it that a macro invocation stands for. Plain text is better than a macro's. */
static struct node *spelled_lvalue(struct node *lvalue)
{
    for (struct node *node = lvalue; node == lvalue || node->kind == NODE_PAREN; node = node->parent)
        if (node->place == PLACE_FILE || node->place == PLACE_ARGUMENT)
            return node;
    return lvalue->place == PLACE_MACRO ? lvalue : NULL;
}

/* A macro that is given its pointer may be given one of any type, so its body must not learn this one. */
static bool macro_owns_type(const struct node *spelled, const struct access *access, struct written_type written)
{
    struct span macro = macro_around(spelled->spelling);
    return !macro.source || span_contains(macro, written.at) ||
           span_contains(macro, pointer_source(access->pointer)->name);
}

static bool is_plain_number(const struct type *type)
{
    return type && is_number(type) && !type->is_volatile && type_scalar(type)->alignment == type_scalar(type)->size;
}

/* Whether text that is written for the rewrite's type suits another instance. */
static bool suits(const struct rewrite *rewrite, const struct type *other)
{
    return is_plain_number(other) &&
           (rewrite->variations ? other->space == rewrite->type->space : same_target(rewrite->type, other));
}

static bool same_use(const struct rewrite *rewrite, const struct access *b)
{
    const struct access *a = rewrite->access;
    bool same_lanes =
        !a->swizzles || (a->lane_count == b->lane_count && memcmp(a->lanes, b->lanes, a->lane_count) == 0);
    return b->kind == ACCESS_LVALUE && suits(rewrite, b->type) && a->use == b->use && a->swizzles == b->swizzles &&
           a->is_subscripted == b->is_subscripted && same_lanes;
}

/* Serves every instance of the lvalue, if they all do the same. */
static bool instances_agree(const struct chooser *chooser, struct rewrite *rewrite, const struct node *spelled)
{
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, spelled);
    rewrite->value_is_vector = true;
    FOR_EACH (struct node *, instance, instances) {
        struct access other;
        if (!describe_lvalue(node_unparen(instance), &other) || !same_use(rewrite, &other))
            return false;
        const struct node *value = node_is(other.operation, NODE_ASSIGN) ? node_child(other.operation, 1) : NULL;
        rewrite->value_is_vector &= value && same_shape(value->type, other.selection->type);
        serve(chooser, rewrite, other.node);
    }
    return find_unit(rewrite);
}

static bool is_unit(const struct rewrite *rewrite, const struct type *type)
{
    if (rewrite->unit == type_scalar(rewrite->type)->size)
        return same_shape(type, type_scalar(rewrite->type));
    return type->kind == TYPE_INTEGER && !type->is_signed && type->size == rewrite->unit;
}

static bool points_at_units(const struct chooser *chooser, const struct rewrite *rewrite, const struct node *operand)
{
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, operand);
    FOR_EACH (const struct node *, instance, instances) {
        const struct type *element = instance->type->kind == TYPE_POINTER ? instance->type->element : NULL;
        if (!element || !is_unit(rewrite, element) || element->is_volatile || element->space != rewrite->type->space ||
            (element->is_const && rewrite->access->use != USE_LOAD))
            return false;
    }
    return instances->len && !written_pointee(chooser->spellings, operand, operand->spelling).variations;
}

/* `((__global float4 *)p)[i]` is best written `vload4(i, p)`. */
static void drop_cast(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct node *cast = node_unparen(rewrite->access->pointer);
    if (rewrite->access->node->kind == NODE_UNARY && rewrite->index.source)
        cast = node_unparen(node_child(cast, 0));
    if (cast->kind != NODE_CAST || !span_contains(rewrite->pointer, cast_type_span(cast)))
        return;
    const struct node *operand = node_child(cast, 0);
    if (!span_contains(rewrite->pointer, operand->spelling))
        return;
    rewrite->pointer = operand->spelling;
    rewrite->pointer_is_scalar = !rewrite->lacks_type_above && points_at_units(chooser, rewrite, operand);
}

/* `.hi` is another lane in a vector of another width; `.y` and `[1]` are not. */
static bool names_lane_outright(const struct access *access)
{
    static const char *const HALVES[] = {"lo", "hi", "even", "odd", NULL};
    return access->is_subscripted || (access->swizzles == 1 && !g_strv_contains(HALVES, access->selection->text));
}

static bool begin_direct(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    const struct node *spelled = spelled_lvalue(access->node);
    if (!spelled)
        return false;
    struct written_type written = note_type(chooser, rewrite, spelled->spelling);
    stretch_lvalue(rewrite, spelled);
    if (!macro_owns_type(spelled, access, written) || !instances_agree(chooser, rewrite, spelled))
        return false;
    if (rewrite->variations && (rewrite->variations & MAY_MOVE || !takes_macros(chooser, rewrite)))
        return false;
    if (stretch_is_plain(rewrite->target) && may_move(chooser, access->node, false) && stretch_address(rewrite) &&
        !rewrite->variations)
        drop_cast(chooser, rewrite);
    return true;
}

static bool try_lane(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    bool is_one_lane = access->is_subscripted ? !access->swizzles : access->swizzles && access->lane_count == 1;
    rewrite->method = METHOD_LANE;
    if (!is_one_lane || !begin_direct(chooser, rewrite) || rewrite->unit != lane_size(access->type))
        return false;
    if (rewrite->variations && (rewrite->is_capped || !names_lane_outright(access)))
        return false;
    if (access->node->kind == NODE_SWIZZLE)
        return may_move(chooser, access->node, false) && stretch_arrow(rewrite);
    return access->is_subscripted || stretch_swizzles(rewrite);
}

/* A type that every parse shows as a scalar loses nothing by a plain retyping. */
static bool gains_by_test(const struct chooser *chooser, const struct rewrite *rewrite)
{
    bool may_be_split = false;
    FOR_EACH (const struct access *, access, rewrite->accesses)
        may_be_split |= is_stand_in(access->type) ||
                        access->type->size > (rewrite->is_capped ? rewrite->unit : lane_size(access->type));
    return may_be_split && rewrite->type->space == SPACE_GLOBAL &&
           chooser->spellings->project->settings->vectors == VECTORS_FAST;
}

static bool try_move(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    rewrite->method = METHOD_MOVE;
    if (access->use == USE_OTHER || access->node->kind == NODE_SWIZZLE || !begin_direct(chooser, rewrite))
        return false;
    /* A plain vloadN or vstoreN needs no definition. */
    if (!takes_functions(chooser, rewrite) &&
        (avoids_vload(chooser->spellings->project) || !lanes_are_adjacent(access)))
        return false;
    if (rewrite->variations)
        return gains_by_test(chooser, rewrite) && !access->is_subscripted &&
               (access->use == USE_LOAD ||
                (!access->swizzles && !node_is_step(access->operation) &&
                 may_move(chooser, access->node, access->use == USE_UPDATE) && stretch_operation(rewrite)));
    uint32_t element = lane_size(access->type);
    if (access->use == USE_LOAD)
        return access->type->size / rewrite->unit <= MOST_LANES;
    if (access->is_subscripted || (access->swizzles && !stretch_swizzles(rewrite)))
        return false;
    /* Smaller units are moved as one vector, which must not cover a lane that is not stored. */
    unsigned lanes = access->swizzles ? access->lane_count : (unsigned)(access->type->size / element);
    if (rewrite->lacks_type_above && access->swizzles)
        return false;
    if (rewrite->unit < element &&
        (lanes == 3 || !lanes_are_adjacent(access) || lanes * element / rewrite->unit > MOST_LANES))
        return false;
    return may_move(chooser, access->node, access->use == USE_UPDATE) && stretch_operation(rewrite);
}

/* The lvalue that a pointer is the source of, or NULL. */
static const struct node *lvalue_through(const struct node *source)
{
    for (const struct node *user = source->parent; user; user = user->parent) {
        if (lvalue_pointer(user) && pointer_source(lvalue_pointer(user)) == source)
            return user;
        if (user->kind != NODE_PAREN && user->kind != NODE_BINARY)
            break;
    }
    return NULL;
}

static bool try_retype_pointer(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct node *source = pointer_source(rewrite->access->pointer);
    rewrite->method = METHOD_RETYPE_POINTER;
    rewrite->target = source->spelling;
    if (source->place == PLACE_NONE ||
        !macro_owns_type(source, rewrite->access, note_type(chooser, rewrite, source->spelling)))
        return false;
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, source);
    FOR_EACH (const struct node *, instance, instances) {
        if (!lvalue_through(instance) || !is_plain_number(instance->type->element))
            return false;
        serve(chooser, rewrite, lvalue_through(instance));
    }
    return find_unit(rewrite);
}

static bool try_retype_lvalue(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct node *spelled = spelled_lvalue(rewrite->access->node);
    rewrite->method = METHOD_RETYPE_LVALUE;
    if (!spelled)
        return false;
    rewrite->target = spelled->spelling;
    note_type(chooser, rewrite, spelled->spelling);
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, spelled);
    FOR_EACH (const struct node *, instance, instances) {
        const struct node *lvalue = node_unparen(instance), *pointer = lvalue_pointer(lvalue);
        if (!pointer || lvalue->kind == NODE_SWIZZLE || !is_plain_number(pointer->type->element))
            return false;
        serve(chooser, rewrite, lvalue);
    }
    /* An expansion that no parse shows may give a macro a pointer to anything. */
    rewrite->is_capped = spelled->place == PLACE_MACRO;
    return find_unit(rewrite);
}

/* A count of vectors becomes one of units. Where the type may change, the pointer is repeated under `sizeof`. */
static bool try_call(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    const unsigned position = node_position(access->pointer);
    const bool is_sized = access->kind == ACCESS_COPY || access->kind == ACCESS_PREFETCH;
    rewrite->method = METHOD_CALL;
    rewrite->target = access->node->name;
    if (!rewrite->target.source || !stretch_shows_arguments(access->node))
        return false;
    note_type(chooser, rewrite, rewrite->target);
    if ((rewrite->lacks_type_above || !takes_functions(chooser, rewrite)) && !is_sized && access->kind != ACCESS_HALVES)
        return false;
    if (rewrite->variations && access->kind != ACCESS_HALVES &&
        !(is_sized && !(rewrite->variations & MAY_MOVE) && may_move(chooser, access->pointer, false) &&
          stretch_is_plain(access->pointer->expansion)))
        return false;
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, access->node);
    FOR_EACH (const struct node *, call, instances) {
        const struct node *argument = node_child(call, position);
        if (!argument || !suits(rewrite, argument->type->element))
            return false;
        /* The two pointers of a copy share its rewrite. */
        if (access->kind == ACCESS_COPY || access->kind == ACCESS_STRIDED)
            serve(chooser, rewrite, call_argument_at(call, position == 1));
        serve(chooser, rewrite, argument);
    }
    if (!find_unit(rewrite) || (!is_sized && rewrite->unit < lane_size(access->type)))
        return false;
    rewrite->is_capped = true;
    rewrite->unit = rewrite->variations && is_sized ? 1 : rewrite->unit;
    const struct node *index = node_child(access->node, position - 1);
    bool moves_index = access->kind == ACCESS_HALVES && strstr(access->node->symbol->name, "half3");
    return !moves_index || (may_move(chooser, index, false) && !g_hash_table_contains(chooser->accesses, index));
}

typedef bool attempt(const struct chooser *chooser, struct rewrite *rewrite);

/* The pointer inside an accessor macro comes last: an edit there would change the macro's other uses. */
static bool try_retype(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct node *spelled = spelled_lvalue(rewrite->access->node);
    bool is_accessor =
        spelled && spelled->place != PLACE_MACRO && pointer_source(rewrite->access->pointer)->place == PLACE_MACRO;
    return !is_accessor && try_retype_pointer(chooser, rewrite);
}

struct rewrite *choose_rewrite(const struct chooser *chooser, struct access *access)
{
    static attempt *const FOR_LVALUES[] = {try_lane, try_move, try_retype, try_retype_lvalue, try_retype_pointer, NULL};
    static attempt *const FOR_CALLS[] = {try_call, NULL};
    struct arena *arena = chooser->spellings->project->arena;
    struct rewrite *rewrite = ARENA_NEW(arena, struct rewrite);
    if (access->is_left_alone) {
        access->obstacle = "an access that is marked to be left alone";
        return NULL;
    }
    if (access->is_shared) {
        access->obstacle = "an access in text that another compiler reads too";
        return NULL;
    }
    for (attempt *const *try = access->kind == ACCESS_LVALUE ? FOR_LVALUES : FOR_CALLS; *try; try++) {
        *rewrite = (struct rewrite){.access = access, .type = access->type};
        rewrite->accesses = arena_list(arena);
        rewrite->functions = arena_list(arena);
        bool is_free = (*try)(chooser, rewrite);
        FOR_EACH (const struct access *, served, rewrite->accesses)
            is_free &= !served->rewrite;
        if (!is_free)
            continue;
        FOR_EACH (struct access *, served, rewrite->accesses)
            served->rewrite = rewrite;
        return rewrite;
    }
    access->obstacle = access->written.variations ? "an access whose type depends on build options"
                                                  : "an access that macros put together";
    return NULL;
}
