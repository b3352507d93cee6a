/* Each `try_` function fills a rewrite and says whether it will do. `choose_rewrite` takes the first that does. */
#include "proofs/alignment/method.h"
#include "edit/embedding.h"
#include "facts/suppression/suppression.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/stretch.h"
#include "proofs/alignment/varying.h"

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

/* Elements, unless some base does not promise that much: then the least that any base requires. */
static uint32_t unit_of(const struct rewrite *rewrite)
{
    uint32_t element = WIDEST_ALIGNMENT, least = WIDEST_ALIGNMENT;
    bool falls_short = false;
    FOR_EACH (const struct access *, access, rewrite->accesses) {
        element = MIN(element, (uint32_t)type_scalar(access->type)->size);
        FOR_EACH (const struct reach *, reach, access->reaches) {
            falls_short |= offset_alignment(reach) < type_scalar(access->type)->size;
            least = MIN(least, MAX(reach->base->least, reach->element));
        }
    }
    return falls_short ? MIN(least, element) : (uint32_t)type_scalar(rewrite->type)->size;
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
    struct span macro = directive_around(spelled->spelling);
    return !macro.source || span_contains(macro, written.at) ||
           span_contains(macro, pointer_source(access->pointer)->name);
}

/* A typedef of a varying type is declared in each function, where the words for the type mean the same. */
static bool may_declare(const struct rewrite *rewrite, struct written_type written)
{
    struct span macro = directive_around(written.at);
    FOR_EACH (const struct node *, function, rewrite->functions) {
        const struct node *body = function_body(function);
        bool is_braced = body->place != PLACE_NONE && body->spelling.source->bytes[body->spelling.begin] == '{';
        if (!is_braced ||
            (macro.source && span_contains(macro, rewrite->target) && !span_contains(macro, body->spelling)))
            return false;
    }
    return written.text && !embedding_is_fixed(written.at);
}

static bool may_retype(const struct rewrite *rewrite, const struct type *other, bool varies)
{
    const struct type *scalar = other ? type_scalar(other) : NULL;
    if (!scalar || !varies)
        return scalar && same_target(rewrite->type, other);
    return (scalar->kind == TYPE_INTEGER || scalar->kind == TYPE_FLOAT) && other->space == rewrite->type->space &&
           !other->is_volatile;
}

static bool same_use(const struct rewrite *rewrite, const struct access *b)
{
    const struct access *a = rewrite->access;
    return b->kind == ACCESS_LVALUE && may_retype(rewrite, b->type, rewrite->varying_type) && a->use == b->use &&
           a->swizzles == b->swizzles && a->is_subscripted == b->is_subscripted && a->lane_count == b->lane_count &&
           memcmp(a->lanes, b->lanes, a->lane_count) == 0;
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
    rewrite->unit = unit_of(rewrite);
    return list_has(rewrite->accesses, rewrite->access);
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
    return instances->len && !written_pointee(chooser->spellings, operand, operand->spelling).varies;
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
    rewrite->pointer_is_scalar = points_at_units(chooser, rewrite, operand);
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
    struct written_type written = written_pointee(chooser->spellings, access->pointer, spelled->spelling);
    rewrite->varying_type = written.text;
    stretch_lvalue(rewrite, spelled);
    if (!macro_owns_type(spelled, access, written) || !instances_agree(chooser, rewrite, spelled))
        return false;
    if (written.varies)
        return rewrite->method == METHOD_LANE && names_lane_outright(access) && may_declare(rewrite, written);
    if (stretch_is_plain(rewrite->target) && may_move(chooser, access->node, false) && stretch_address(rewrite))
        drop_cast(chooser, rewrite);
    return true;
}

static bool try_lane(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    bool is_one_lane = access->is_subscripted ? !access->swizzles : access->swizzles && access->lane_count == 1;
    rewrite->method = METHOD_LANE;
    if (!is_one_lane || !begin_direct(chooser, rewrite) || rewrite->unit != type_scalar(access->type)->size)
        return false;
    if (access->node->kind == NODE_SWIZZLE)
        return may_move(chooser, access->node, false) && stretch_arrow(rewrite);
    return access->is_subscripted || stretch_swizzles(rewrite);
}

static bool try_move(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    rewrite->method = METHOD_MOVE;
    if (access->use == USE_OTHER || access->node->kind == NODE_SWIZZLE || !begin_direct(chooser, rewrite))
        return false;
    uint32_t element = (uint32_t)type_scalar(access->type)->size;
    if (access->use == USE_LOAD)
        return access->type->size / rewrite->unit <= MOST_LANES;
    if (access->is_subscripted || (access->swizzles && !stretch_swizzles(rewrite)))
        return false;
    /* Smaller units are moved as one vector, which must not cover a lane that is not stored. */
    unsigned lanes = access->swizzles ? access->lane_count : (unsigned)(access->type->size / element);
    if (rewrite->unit < element &&
        (lanes == 3 || !lanes_are_adjacent(access) || lanes * element / rewrite->unit > MOST_LANES))
        return false;
    return may_move(chooser, access->node, access->use == USE_UPDATE) && stretch_operation(rewrite);
}

static bool finish_retype(struct rewrite *rewrite, struct written_type written)
{
    rewrite->varying_type = written.varies ? written.text : NULL;
    rewrite->unit = unit_of(rewrite);
    return list_has(rewrite->accesses, rewrite->access) && (!written.varies || may_declare(rewrite, written));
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
    struct written_type written = written_pointee(chooser->spellings, source, source->spelling);
    rewrite->method = METHOD_RETYPE_POINTER;
    if (source->place == PLACE_NONE || !macro_owns_type(source, rewrite->access, written))
        return false;
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, source);
    FOR_EACH (const struct node *, instance, instances) {
        if (!lvalue_through(instance) || !may_retype(rewrite, instance->type->element, written.varies))
            return false;
        serve(chooser, rewrite, lvalue_through(instance));
    }
    struct span cast = source->kind == NODE_CAST ? cast_type_span(source) : (struct span){0};
    rewrite->pointer_is_cast = cast.source && stretch_is_plain(cast);
    rewrite->target = rewrite->pointer_is_cast ? cast : source->spelling;
    return finish_retype(rewrite, written);
}

static bool serve_lvalues(const struct chooser *chooser, struct rewrite *rewrite, const struct node *spelled,
                          bool varies)
{
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, spelled);
    FOR_EACH (const struct node *, instance, instances) {
        const struct node *lvalue = node_unparen(instance), *pointer = lvalue_pointer(lvalue);
        if (!pointer || lvalue->kind == NODE_SWIZZLE || !may_retype(rewrite, pointer->type->element, varies))
            return false;
        serve(chooser, rewrite, lvalue);
    }
    rewrite->target = spelled->spelling;
    return true;
}

static bool try_retype_lvalue(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct node *spelled = spelled_lvalue(rewrite->access->node);
    rewrite->method = METHOD_RETYPE_LVALUE;
    if (!spelled || spelled->place == PLACE_MACRO)
        return false;
    struct written_type written = written_pointee(chooser->spellings, rewrite->access->pointer, spelled->spelling);
    return serve_lvalues(chooser, rewrite, spelled, written.varies) && finish_retype(rewrite, written);
}

/* For a macro that is given the type, as in PUT(float4, p, x). */
static bool try_pack(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct node *spelled = spelled_lvalue(rewrite->access->node);
    rewrite->method = METHOD_PACK;
    if (!spelled || spelled->place != PLACE_MACRO)
        return false;
    struct written_type written = written_pointee(chooser->spellings, rewrite->access->pointer, spelled->spelling);
    if (!written.text || !span_contains(spelled->spelling, written.at) ||
        !serve_lvalues(chooser, rewrite, spelled, true))
        return false;
    rewrite->varying_type = written.text;
    rewrite->unit = unit_of(rewrite);
    return list_has(rewrite->accesses, rewrite->access);
}

static bool try_call(const struct chooser *chooser, struct rewrite *rewrite)
{
    const struct access *access = rewrite->access;
    const unsigned position = node_position(access->pointer);
    const bool is_sized = access->kind == ACCESS_COPY || access->kind == ACCESS_PREFETCH;
    rewrite->method = METHOD_CALL;
    rewrite->target = access->node->name;
    if (!rewrite->target.source || !stretch_shows_arguments(access->node))
        return false;
    struct written_type written = written_pointee(chooser->spellings, access->pointer, rewrite->target);
    if (written.varies && access->kind != ACCESS_HALVES && !(is_sized && written.text))
        return false;
    g_autoptr(GPtrArray) instances = spellings_instances(chooser->spellings, access->node);
    FOR_EACH (const struct node *, call, instances) {
        const struct node *argument = node_child(call, position);
        if (!argument || !may_retype(rewrite, argument->type->element, written.varies))
            return false;
        serve(chooser, rewrite, argument);
    }
    rewrite->varying_type = is_sized ? written.text : NULL;
    rewrite->unit = rewrite->varying_type ? 1 : unit_of(rewrite);
    bool moves_index = access->kind == ACCESS_HALVES && strstr(access->node->symbol->name, "half3");
    const struct node *index = node_child(access->node, position - 1);
    return list_has(rewrite->accesses, access) &&
           (!moves_index || (may_move(chooser, index, false) && !g_hash_table_contains(chooser->accesses, index)));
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
    static attempt *const FOR_LVALUES[] = {try_lane,           try_move, try_retype, try_retype_lvalue,
                                           try_retype_pointer, try_pack, NULL};
    static attempt *const FOR_CALLS[] = {try_call, NULL};
    struct arena *arena = chooser->spellings->project->arena;
    struct rewrite *rewrite = ARENA_NEW(arena, struct rewrite);
    if (rule_is_suppressed(chooser->spellings->project, REWRITING_RULE, access->at)) {
        access->obstacle = "an access that is marked to be left alone";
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
    bool varies = written_pointee(chooser->spellings, access->pointer, access->at).varies;
    access->obstacle = varies ? "an access whose type depends on build options" : "an access that macros put together";
    return NULL;
}
