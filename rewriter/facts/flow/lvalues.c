/* The cells of variables and fields, and the addresses that an expression stands at. An array is one cell for all its
 * elements; a reference is a pointer that is always followed; a record of a system header, such as std::pair or
 * cl_image_desc, is one cell for all its fields. */
#include "facts/flow/expressions.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"

static bool is_captured(struct flow *flow, const struct unit *unit, const struct symbol *symbol)
{
    return unit->language == LANGUAGE_CXX && (writes_of(flow->project, unit, symbol)->is_captured ||
                                              (symbol->definition && node_is(symbol->definition->parent, NODE_LAMBDA)));
}

struct cell *symbol_cell(struct flow *flow, struct frame *frame, const struct unit *unit, const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FIELD && symbol->owner && symbol->owner->is_union && symbol->owner->fields &&
        symbol->owner->fields->len)
        symbol = symbol->owner->fields->pdata[0];
    else if (!type_carries(symbol->type))
        return NULL;
    bool is_local =
        (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER) && !is_captured(flow, unit, symbol);
    GHashTable *cells = is_local ? state_of(frame)->cells : flow->shared;
    struct symbol *identity = link_identity(flow->project, unit, symbol);
    struct cell *cell = g_hash_table_lookup(cells, identity);
    if (!cell) {
        /* One field serves every instantiation of its template, and every member of a union. */
        bool is_untyped =
            symbol->owner && (symbol->owner->is_union || (symbol->owner->arguments && symbol->owner->arguments->len));
        cell = cell_new(flow, is_untyped ? NULL : symbol->type);
        cell->symbol = identity;
        cell->unit = unit;
        g_hash_table_insert(cells, identity, cell);
        g_ptr_array_add(flow->cells, cell);
        if (symbol->kind == SYMBOL_GLOBAL && link_definitions(flow->project, unit, symbol)->len == 0)
            add_copy(flow, flow->unknown, cell, (struct occurrence){0});
    }
    return cell;
}

struct cell *own_cell(struct flow *flow, struct occurrence at)
{
    return at.node->symbol ? symbol_cell(flow, at.frame, at.node->unit, at.node->symbol) : flow->unknown;
}

struct cell *heap_block(struct flow *flow, struct occurrence at, struct cell *contents)
{
    struct cell *block = cell_new(flow, NULL);
    add_copy(flow, contents, block, at);
    return cell_holding(flow, VALUE_ADDRESS, at, block);
}

bool is_collapsed(const struct symbol *field)
{
    return !field || field->is_system || (field->owner && field->owner->is_system);
}

struct cell *locate_object(struct flow *flow, struct occurrence object)
{
    return has_kind(object.node, TYPE_POINTER) ? evaluate(flow, object) : locate(flow, object);
}

static struct cell *locate_symbol(struct flow *flow, struct occurrence at)
{
    const struct symbol *symbol = at.node->symbol;
    if (!symbol || symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_ENUMERATOR)
        return evaluate(flow, at);
    struct cell *cell = own_cell(flow, at);
    return symbol->type->kind == TYPE_REFERENCE ? cell : cell_address(flow, cell);
}

bool returns_reference(const struct node *call)
{
    const struct type *function = call->symbol ? call->symbol->type : type_referent(call->children[0]->type);
    if (function && function->kind == TYPE_POINTER)
        function = function->element;
    return function && function->element && function->element->kind == TYPE_REFERENCE;
}

struct cell *locate(struct flow *flow, struct occurrence at)
{
    const struct node *node = at.node;
    switch (node ? node->kind : NODE_EMPTY) {
    case NODE_EMPTY:
        return NULL;
    case NODE_PAREN:
        return locate(flow, child(at, 0));
    case NODE_NAME:
        return locate_symbol(flow, at);
    case NODE_MEMBER:
        if (field_is_held(flow, node->symbol))
            return locate_held_field(flow, locate_object(flow, child(at, 0)), at);
        return is_collapsed(node->symbol) ? locate_object(flow, child(at, 0)) : locate_symbol(flow, at);
    case NODE_INDEX:
        return evaluate(flow, child(at, has_kind(node_child(node, 0), TYPE_INTEGER)));
    case NODE_CHOICE:
        return cell_join(flow, locate(flow, child(at, 1)), locate(flow, child(at, 2)), at);
    case NODE_ASSIGN:
        return locate(flow, child(at, 0));
    case NODE_STRING:
        return evaluate(flow, at);
    case NODE_UNARY:
        if (node->op == OP_DEREFERENCE)
            return evaluate(flow, child(at, 0));
        break;
    case NODE_CAST:
        if (has_kind(node, TYPE_RECORD) || node->type->kind == TYPE_REFERENCE)
            return locate(flow, child(at, 0));
        break;
    case NODE_CALL:
        if (returns_reference(node))
            return call_result(flow, at);
        break;
    default:
        break;
    }
    if (node->kind == NODE_LIST && has_kind(node, TYPE_ARRAY))
        return evaluate(flow, at);
    /* A temporary has its own cell, so that writing to it does not write to what it was copied from. */
    struct cell *value = evaluate(flow, at);
    return value ? heap_block(flow, at, value) : NULL;
}
