/* What syntax that is not modelled, and code that no parse shows, may do with the values that they name. */
#include "facts/flow/expressions.h"
#include "facts/link/link.h"

/* It may give any operand, as `a ?: b` does, and move handles through those that are pointers, as atomics do. */
struct cell *evaluate_unknown(struct flow *flow, struct occurrence at)
{
    const unsigned handles = KIND_BIT(VALUE_BUFFER) | KIND_BIT(VALUE_SLICE) | KIND_BIT(VALUE_KERNEL);
    struct cell *operands = NULL;
    for (unsigned i = 0; i < at.node->count; i++) {
        if (!node_child(at.node, i)->type)
            continue;
        add_exit(flow, (struct escape){ESCAPE_SYNTAX, child(at, i), NULL}, evaluate(flow, child(at, i)), NULL);
        operands = cell_join(flow, operands, evaluate(flow, child(at, i)), at);
    }
    if (!operands || at.node->kind == NODE_THROW)
        return flow->unknown;
    struct cell *loaded = cell_filter(flow, cell_load(flow, operands, at, NULL), handles, at);
    add_store(flow, cell_filter(flow, operands, handles, at), operands, at);
    bool may_be_operand = has_kind(at.node, TYPE_POINTER) || (at.node->type && handle_kinds(at.node->type));
    return may_be_operand ? cell_join(flow, flow->unknown, cell_join(flow, operands, loaded, at), at) : flow->unknown;
}

/* Code that no parse shows may copy a holder, or pass it on, without its tokens. */
static void mix_holders(struct flow *flow, struct occurrence at, const struct type *type)
{
    while (type->element && type->kind != TYPE_FUNCTION)
        type = type->element;
    FOR_EACH (const struct symbol *, field, type_is_holder(flow, type) ? type->fields : NULL)
        field_in_any(flow, at, field);
    FOR_EACH (const struct type *, argument, type->kind == TYPE_RECORD ? type->arguments : NULL)
        mix_holders(flow, at, argument);
}

/* Code that no parse shows may take what it names, and put anything in its place. It reaches a record's fields by their
 * own names, or through a function with no body here that takes such a record. */
void expose_to_unseen(struct flow *flow, struct occurrence at)
{
    for (unsigned i = 0; i < at.node->count; i++) {
        struct occurrence name = child(at, i);
        const struct symbol *symbol = name.node->symbol;
        struct escape escape = {ESCAPE_UNSEEN, name, NULL};
        if (name.node->is_parsed_elsewhere)
            continue;
        if (symbol->kind == SYMBOL_FUNCTION) {
            add_exit(flow, escape, NULL, link_callees(flow->project, name.node)->len ? NULL : symbol->type);
            continue;
        }
        add_exit(flow, escape, own_cell(flow, name), NULL);
        mix_holders(flow, name, symbol->type);
        if (!name.node->is_only_read && (symbol->type->kind != TYPE_RECORD || symbol->type->is_system))
            add_copy(flow, flow->unknown, own_cell(flow, name), name);
    }
    if (at.frame->function && (at.node->value & UNSEEN_RETURNS) && !at.node->is_parsed_elsewhere)
        add_copy(flow, flow->unknown, state_of(at.frame)->result, at);
}
