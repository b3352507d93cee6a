/* Gives the parent and the offset to every call that had the handle, and settles whatever else names it. */
#include "analysis/alignment/alignment.h"
#include "direct/expression.h"
#include "direct/rules.h"
#include "direct/slice.h"
#include "edit/layout.h"

static bool is_written_here(const struct slice *slice, const struct operand *operand, int slot)
{
    const char *why;
    FOR_EACH (struct binding *, other, setter_companions(slice->pass->project, &operand->setter))
        if (!list_has(slice->group->bindings, other) || setter_slot(slice->pass->plan, other, &why) != slot)
            return false;
    return true;
}

static bool meets_alignment(const struct slice *slice, const struct operand *operand)
{
    FOR_EACH (struct kernel_parameter *, parameter, operand->setter.binding->parameters) {
        uint32_t required = required_alignment(slice->pass->project, parameter);
        if (slice->alignment < required)
            return slice_refuse(
                slice, node_place(operand->call),
                "`%s` of kernel `%s` needs an offset that is a multiple of %u, and the origin is not proven to be one",
                parameter->name, parameter->kernel->name, required);
    }
    return true;
}

static bool set_offset(const struct slice *slice, const struct operand *operand)
{
    struct pass *pass = slice->pass;
    const struct binding *binding = operand->setter.binding;
    struct span at = node_place(operand->call), hidden = setter_hidden(pass, binding);
    const char *why;
    int slot = setter_slot(pass->plan, binding, &why);
    if (slot < 0)
        return slice_refuse(slice, at, "%s", why);
    if (!is_written_here(slice, operand, slot))
        return slice_refuse(slice, at, "the call serves kernels whose offsets are not in one place");
    if (hidden.source)
        return slice_refuse(slice, hidden, "code that is not compiled here may set the same argument");
    if (pairing_sets_offset(pass_pairing(pass), binding)) {
        plan_keep_group(pass->plan, slice->group,
                        (struct obstacle){.rule = KEPT_NOT_DIRECT,
                                          .at = at,
                                          .reason = "the program sets this argument's offset itself",
                                          .advice = "pass the parent, and add the origin to that offset"});
        return false;
    }
    if (!meets_alignment(slice, operand))
        return false;
    why = setter_follow(pass, slice->finding, &operand->setter, slot, slice->offset);
    return !why || slice_refuse(slice, at, "the offset cannot be set here: %s", why);
}

static bool binds_looser_than_sum(const struct node *node)
{
    return node->kind == NODE_CHOICE || node->kind == NODE_ASSIGN ||
           (node->kind == NODE_BINARY && node->op >= OP_SHIFT_LEFT);
}

static void add_to(const struct slice *slice, const struct node *node, const char *offset)
{
    struct arena *arena = slice->pass->arena;
    if (node->kind == NODE_NUMBER && node_is_null(node) && span_is(node->spelling, "0"))
        edit_replace(slice->finding, node->spelling, offset);
    else if (binds_looser_than_sum(node))
        edit_wrap(slice->finding, node->spelling, arena_printf(arena, "%s + (", offset), ")");
    else
        edit_wrap(slice->finding, node->spelling, arena_printf(arena, "%s + ", offset), "");
}

/* A macro may also use its argument for something else. */
static bool is_used_otherwise(const struct node *written, const struct node *call)
{
    FOR_EACH_NODE (node, written->place == PLACE_ARGUMENT ? node_function(call) : NULL) {
        if (node == written || node->kind != written->kind || !span_equal(node->spelling, written->spelling))
            continue;
        const struct node *user = node_user(node);
        if (!node_is(user, NODE_CALL) || user == call || !span_equal(user->name, call->name))
            return true;
    }
    return false;
}

/* A Rect origin is three numbers, of which the first counts bytes. */
static bool shift_origin(const struct slice *slice, const struct operand *operand, const struct node *origin)
{
    struct arena *arena = slice->pass->arena;
    const struct node *list = node_bare(origin);
    while (node_is(list, NODE_LIST) &&
           (node_is(node_child(list, 0), NODE_LIST) || node_is(node_child(list, 0), NODE_ENTRY)))
        list = list->children[0]->kind == NODE_ENTRY ? list->children[0]->children[0] : list->children[0];
    if (node_is(list, NODE_LIST) && expression_is_written(node_child(list, 0))) {
        add_to(slice, list->children[0], slice->offset);
        return true;
    }

    struct statement statement = statement_of(operand->call);
    const char *old = expression_postfix(origin);
    if (!statement.span.source || !statement_admits_declaration(statement) || !expression_is_pure(origin) ||
        list->kind == NODE_LIST || statement.first->kind == NODE_WHILE || statement.first->kind == NODE_FOR ||
        (statement.first->kind == NODE_DO && node_within(origin, statement.first->children[1])))
        return slice_refuse(slice, node_place(origin), "no shifted origin can be declared here");
    const char *name = name_fresh(slice->pass, origin, arena_printf(arena, "%s_origin", slice->handle->name));
    statement_insert_before(slice->finding, statement,
                            type_referent(origin->type)->kind == TYPE_RECORD
                                ? arena_printf(arena, "auto %s = %s;\n%s[0] += %s;", name, old, name, slice->offset)
                                : arena_printf(arena, "size_t %s[3] = {%s%s + %s[0], %s[1], %s[2]};", name,
                                               origin->unit->language == LANGUAGE_CXX ? "(size_t)" : "", slice->offset,
                                               old, old, old));
    span_replace_keeping_comments(slice->finding, origin->spelling, name);
    return true;
}

/* Within one buffer, a Rect copy must have equal pitches on both sides. */
static bool pitches_allow(struct project *project, const struct use *use)
{
    enum { SOURCE_PITCH = 6, TARGET_PITCH = 8 };
    const struct node *other =
        known_argument(use->known, use->call, use->role == ROLE_TARGET ? ROLE_MEMORY : ROLE_TARGET);
    g_autoptr(GPtrArray) mine = g_ptr_array_new(), theirs = g_ptr_array_new();
    FOR_EACH (struct value *, value, flow_values(project, use->frame, use->argument))
        list_merge(mine, value->kind == VALUE_SLICE ? flow_made_from(project, value, ROLE_MEMORY) : NULL);
    FOR_EACH (struct value *, value, flow_values(project, use->frame, other)) {
        list_add_once(theirs, value);
        list_merge(theirs, value->kind == VALUE_SLICE ? flow_made_from(project, value, ROLE_MEMORY) : NULL);
    }
    for (unsigned pitch = 0; pitch < 2 && lists_meet(mine, theirs); pitch++)
        if (!nodes_alike(call_argument_at(use->call, SOURCE_PITCH + pitch),
                         call_argument_at(use->call, TARGET_PITCH + pitch)))
            return false;
    return true;
}

/* What the offset must be a multiple of: a library's element, or a fill's pattern. 0 if that is not known. */
static int64_t step_of(struct project *project, const struct operand *operand)
{
    enum { PATTERN_SIZE = 3 };
    const struct use *use = operand->use;
    int64_t size = 0;
    if (!use->known || use->known->kind != CALL_FILL)
        return operand->unit;
    if (call_is_binding(use->call))
        return type_referent(call_argument(use->call, ROLE_POINTER)->type)->size;
    return flow_constant(project, use->frame, call_argument_at(use->call, PATTERN_SIZE), &size) ? size : 0;
}

static bool add_offset(const struct slice *slice, const struct operand *operand)
{
    struct project *project = slice->pass->project;
    enum call_kind kind = operand->use->known ? operand->use->known->kind : CALL_NONE;
    const struct node *offset = expression_written(operand->offset);
    int64_t step = step_of(project, operand);
    if (!offset || is_used_otherwise(offset, operand->call))
        return slice_refuse(slice, node_place(operand->call), "the call's offset is not written out here");
    if (step <= 0 || slice->alignment % step != 0)
        return slice_refuse(slice, node_place(operand->call),
                            "the origin is not proven to be a whole number of this call's elements");
    if (kind == CALL_COPY_RECT && !pitches_allow(project, operand->use))
        return slice_refuse(slice, node_place(operand->call), "a Rect copy within one buffer needs equal pitches");
    if (kind == CALL_READ_RECT || kind == CALL_WRITE_RECT || kind == CALL_COPY_RECT)
        return shift_origin(slice, operand, offset);
    add_to(slice, offset,
           operand->unit == 1 ? slice->offset
                              : arena_printf(slice->pass->arena, "%s / %u", slice->offset, operand->unit));
    return true;
}

static bool name_parent(const struct slice *slice, const struct node *reference, const struct node *at)
{
    const char *parent = parent_at(slice, at);
    if (parent)
        edit_replace(slice->finding, reference->spelling, parent);
    return parent != NULL;
}

/* `sizeof handle` keeps step with the operand of its call. */
static bool settle_size(const struct slice *slice, const struct node *reference)
{
    const struct node *size = reference;
    FOR_EACH (struct operand *, operand, slice->operands)
        if (node_within(reference, operand->call) || span_equal(reference->spelling, operand->reference->spelling))
            return name_parent(slice, reference, operand->reference);
    while (size->kind != NODE_SIZEOF)
        size = size->parent;
    if (!expression_is_written(size) || node_unparen(node_child(size, 0)) != reference)
        return slice_refuse(slice, node_place(reference), "the size of `%s` is taken in a macro", slice->handle->name);
    span_replace_keeping_comments(slice->finding, size->spelling, "sizeof(cl_mem)");
    return true;
}

/* A reference that is no operand, in a statement that does more and so stays. */
static bool settle_reference(const struct slice *slice, const struct node *reference)
{
    const struct node *outer = handle_outside(reference), *user = outer->parent;
    if (expression_is_written(reference) && !node_is_evaluated(reference))
        return settle_size(slice, reference);
    if (expression_is_written(reference) && handle_is_tested(outer) && slice_exists_at(slice, reference))
        return name_parent(slice, reference, reference);
    if (call_kind(user) != CALL_RELEASE || !expression_is_written(user) || !slice_exists_at(slice, reference))
        return slice_refuse(slice, node_place(reference), "`%s` is used here as more than an argument",
                            slice->handle->name);
    span_replace_keeping_comments(slice->finding, user->spelling, "CL_SUCCESS");
    return true;
}

static bool is_gone(const struct removal *removal, const struct slice *slice)
{
    if (!removal_has(removal, slice->handle->definition))
        return slice_refuse(slice, slice->handle->at, "the declaration of `%s` cannot be taken out",
                            slice->handle->name);
    FOR_EACH (struct node *, creation, slice->creations) {
        if (!removal_has(removal, creation))
            return slice_refuse(slice, node_place(creation), "the statement that creates `%s` does more than that",
                                slice->handle->name);
        for (unsigned index = 0; index < call_argument_count(creation); index++) {
            const struct node *argument = call_argument_at(creation, index);
            if (argument != call_argument(creation, ROLE_REGION) && !expression_is_pure(argument))
                return slice_refuse(slice, node_place(argument), "this argument has an effect that would be lost");
        }
    }
    return true;
}

/* The same call comes once for each frame, and once for each time that a macro expands it. */
static bool repeats_earlier(const struct slice *slice, const struct operand *operand)
{
    FOR_EACH (struct operand *, other, slice->operands)
        if (other->offset && span_equal(other->reference->spelling, operand->reference->spelling) &&
            span_equal(other->offset->expansion, operand->offset->expansion) &&
            span_equal(other->offset->spelling, operand->offset->spelling))
            return other != operand;
    return false;
}

bool operands_rewrite(struct removal *removal, const struct slice *slice)
{
    if (!is_gone(removal, slice))
        return false;
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    FOR_EACH (struct node *, creation, slice->creations)
        removal_keep(removal, call_argument(creation, ROLE_MEMORY));
    FOR_EACH (struct operand *, operand, slice->operands) {
        if (list_add_once(done, operand->reference) && !name_parent(slice, operand->reference, operand->reference))
            return false;
        if (operand->setter.binding && !set_offset(slice, operand))
            return false;
        if (operand->offset && !repeats_earlier(slice, operand) && !add_offset(slice, operand))
            return false;
    }
    FOR_EACH (struct node *, reference, slice_references(slice))
        if (!list_has(done, reference) && !removal_has(removal, reference) && !settle_reference(slice, reference))
            return false;
    return true;
}
