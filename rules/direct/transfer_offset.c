/* Adds a slice's offset to the one that a command or a library call is given. */
#include "direct/writers.h"
#include "edit/spelling.h"
#include "model/handle.h"

static bool binds_looser_than_sum(const struct node *node)
{
    return node->kind == NODE_CHOICE || node->kind == NODE_ASSIGN ||
           (node->kind == NODE_BINARY && node->op >= OP_SHIFT_LEFT);
}

static void add_to(struct finding *finding, const struct node *node, const char *offset)
{
    if (node->kind == NODE_NUMBER && node_is_null(node) && node->spelling.source->bytes[node->spelling.begin] == '0')
        edit_replace(finding, node->spelling, offset);
    else if (binds_looser_than_sum(node))
        edit_wrap(finding, node->spelling, arena_printf(finding->arena, "%s + (", offset), ")");
    else
        edit_wrap(finding, node->spelling, arena_printf(finding->arena, "%s + ", offset), "");
}

/* A Rect origin is three numbers, of which the first counts bytes. */
static const char *shifted_origin(struct arena *arena, const struct operand *operand, const char *name,
                                  const char *offset)
{
    const char *old = expression_postfix(operand->offset), *pitch = expression_postfix(operand->row_pitch);
    const char *type = type_referent(operand->offset->type)->kind == TYPE_RECORD
                           ? arena_printf(arena, "cl::array<size_t, 3> %s", name)
                           : arena_printf(arena, "size_t %s[3]", name);
    const char *bytes = arena_printf(arena, "(size_t)%s + %s[0]", offset, old);
    if (!pitch)
        return arena_printf(arena, "%s = {%s, %s[1], %s[2]};", type, bytes, old, old);
    return arena_printf(arena, "%s = {(%s) %% %s, (%s) / %s + %s[1], %s[2]};", type, bytes, pitch, bytes, pitch, old,
                        old);
}

static const char *shift_origin(struct pass *pass, struct finding *finding, const struct operand *operand,
                                const char *offset)
{
    const struct node *origin = operand->offset, *list = node_bare(origin);
    while (node_is(list, NODE_LIST) &&
           (node_is(node_child(list, 0), NODE_LIST) || node_is(node_child(list, 0), NODE_ENTRY)))
        list = list->children[0]->kind == NODE_ENTRY ? list->children[0]->children[0] : list->children[0];
    if (node_is(list, NODE_LIST) && expression_is_written(node_child(list, 0)) && !operand->row_pitch) {
        add_to(finding, list->children[0], offset);
        return NULL;
    }
    struct statement statement = statement_of(operand->call);
    if (!statement.span.source || !statement_admits_declaration(statement) || !expression_is_pure(origin) ||
        list->kind == NODE_LIST || statement.first->kind == NODE_WHILE || statement.first->kind == NODE_FOR ||
        (statement.first->kind == NODE_DO && !node_is_null(statement.first->children[1])))
        return "no shifted origin can be declared here";
    const char *name =
        name_fresh(pass->names, origin, arena_printf(pass->arena, "%s_origin", operand->reference->symbol->name));
    statement_insert_before(finding, statement, shifted_origin(pass->arena, operand, name, offset));
    span_replace_keeping_comments(finding, origin->spelling, name);
    return NULL;
}

const char *write_transfer_offset(struct pass *pass, struct finding *finding, const struct operand *operand,
                                  const char *variable)
{
    enum call_kind kind = call_kind(operand->use->call);
    if (kind == CALL_READ_RECT || kind == CALL_WRITE_RECT || kind == CALL_COPY_RECT)
        return shift_origin(pass, finding, operand, variable);
    add_to(finding, operand->offset,
           operand->unit == 1 ? variable : arena_printf(pass->arena, "%s / %u", variable, operand->unit));
    return NULL;
}
