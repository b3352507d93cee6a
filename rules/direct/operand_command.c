/* Adds a slice's offset to the one that a command or a library call is given. */
#include "direct/expression.h"
#include "direct/slice.h"
#include "facts/values/values.h"

static bool binds_looser_than_sum(const struct node *node)
{
    return node->kind == NODE_CHOICE || node->kind == NODE_ASSIGN ||
           (node->kind == NODE_BINARY && node->op >= OP_SHIFT_LEFT);
}

static void add_to(const struct slice *slice, const struct node *node, const char *offset)
{
    struct arena *arena = slice->pass->arena;
    if (node->kind == NODE_NUMBER && node_is_null(node) && node->spelling.source->bytes[node->spelling.begin] == '0')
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
        add_to(slice, list->children[0], operand_offset(slice, operand));
        return true;
    }

    struct statement statement = statement_of(operand->call);
    const char *old = expression_postfix(origin);
    if (!statement.span.source || !statement_admits_declaration(statement) || !expression_is_pure(origin) ||
        list->kind == NODE_LIST || statement.first->kind == NODE_WHILE || statement.first->kind == NODE_FOR ||
        (statement.first->kind == NODE_DO && node_within(origin, statement.first->children[1])))
        return slice_refuse(slice, node_place(origin), "no shifted origin can be declared here");
    const struct symbol *carrier = operand->carriers->len ? operand->carriers->pdata[0] : NULL;
    const char *name = name_fresh(slice->pass->names, origin,
                                  arena_printf(arena, "%s_origin", carrier ? carrier->name : slice->handle->name));
    statement_insert_before(
        slice->finding, statement,
        type_referent(origin->type)->kind == TYPE_RECORD
            ? arena_printf(arena, "auto %s = %s;\n%s[0] += %s;", name, old, name, operand_offset(slice, operand))
            : arena_printf(arena, "size_t %s[3] = {%s%s + %s[0], %s[1], %s[2]};", name,
                           origin->unit->language == LANGUAGE_CXX ? "(size_t)" : "", operand_offset(slice, operand),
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
    return surely(value_constant(project, use->frame, call_argument_at(use->call, PATTERN_SIZE), &size)) ? size : 0;
}

bool command_add_offset(const struct slice *slice, const struct operand *operand)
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
           operand->unit == 1
               ? operand_offset(slice, operand)
               : arena_printf(slice->pass->arena, "%s / %u", operand_offset(slice, operand), operand->unit));
    return true;
}
