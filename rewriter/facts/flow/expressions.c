/* The cell of each expression's value. */
#include "facts/flow/expressions.h"

#include "facts/link/link.h"
#include "facts/values/values.h"
#include "model/handle.h"

#include <string.h>

enum { MOST_ASSIGNMENTS = 32 };

struct cell *evaluate_as(struct flow *flow, struct occurrence at, const struct type *target)
{
    if (target && target->kind == TYPE_REFERENCE)
        return type_carries(target->element) ? locate(flow, at) : NULL;
    struct cell *value = evaluate(flow, at);
    /* The elements of a braced list go into the array or container that it initialises. */
    bool is_filled = target && (target->kind == TYPE_ARRAY || target->kind == TYPE_RECORD);
    return is_filled && node_is(at.node, NODE_LIST) && has_kind(at.node, TYPE_ARRAY) ? cell_load(flow, value, at, NULL)
                                                                                     : value;
}

static struct cell *evaluate_lvalue(struct flow *flow, struct occurrence at)
{
    const struct node *node = at.node;
    if (has_kind(node, TYPE_FUNCTION))
        return locate(flow, at);
    if (!has_kind(node, TYPE_ARRAY))
        return type_carries(type_of(node)) ? cell_load(flow, locate(flow, at), at, type_of(node)) : NULL;
    return locate(flow, at);
}

/* What one assignment stores. It is a cell of its own, since in a loop the value may depend on the variable. */
static struct cell *assigned_cell(struct flow *flow, struct occurrence assignment)
{
    GHashTable *returns = state_of(assignment.frame)->returns;
    if (!g_hash_table_contains(returns, assignment.node))
        g_hash_table_insert(returns, assignment.node, cell_new(flow, NULL));
    return g_hash_table_lookup(returns, assignment.node);
}

static bool is_local_handle(const struct node *node)
{
    return node_is(node, NODE_NAME) && node->symbol && node->symbol->kind == SYMBOL_LOCAL &&
           handle_kinds(node->symbol->type);
}

/* One variable often serves one kernel after another, so it has only the values that reach this place. */
static struct cell *evaluate_reused(struct flow *flow, struct occurrence at)
{
    struct node *sole = value_given(flow->project, at.node);
    if (sole)
        return evaluate(flow, beside(at, sole));
    const struct reaching *reaching = value_reaching(flow->project, at.node);
    bool is_plain = surely(reaching->is_known) && at.node->symbol->type->kind == TYPE_POINTER &&
                    reaching->writes->len <= settings_budget(flow->project->settings, MOST_ASSIGNMENTS);
    FOR_EACH (const struct write *, write, is_plain ? reaching->writes : NULL)
        is_plain &= write->kind == WRITE_ASSIGN && write->at->kind == NODE_ASSIGN &&
                    node_unparen(node_child(write->at, 0)) == write->mention;
    bool starts_from_range = reaching->has_start && node_is(at.node->symbol->definition->parent, NODE_FOR_RANGE);
    if (!is_plain || reaching->writes->len == 0 || starts_from_range)
        return evaluate_lvalue(flow, at);
    struct cell *all = cell_new(flow, at.node->symbol->type);
    FOR_EACH (const struct write *, write, reaching->writes)
        add_copy(flow, assigned_cell(flow, beside(at, write->at)), all, at);
    if (reaching->has_start)
        add_copy(flow, evaluate(flow, child(beside(at, at.node->symbol->definition), 0)), all, at);
    return all;
}

static struct cell *evaluate_name(struct flow *flow, struct occurrence at)
{
    const struct symbol *symbol = at.node->symbol;
    if (!symbol || symbol->kind == SYMBOL_ENUMERATOR)
        return symbol ? NULL : flow->unknown;
    if (symbol->kind == SYMBOL_FUNCTION)
        return evaluate_function(flow, at);
    bool is_reused = is_local_handle(at.node) && assignment_target(at.node->parent) != at.node &&
                     writes_of(flow->project, at.node->unit, symbol)->all->len;
    return is_reused ? evaluate_reused(flow, at) : evaluate_lvalue(flow, at);
}

static struct cell *alter(struct flow *flow, struct cell *from, struct cell *to, struct occurrence at)
{
    add_channel(flow, from, (struct channel){CHANNEL_ALTER, 0, to, at});
    return from ? to : NULL;
}

/* A pointer to a field of mapped or shared memory is still a pointer into that memory. */
static struct cell *evaluate_address(struct flow *flow, struct occurrence operand)
{
    struct node *inner = node_unparen(operand.node);
    /* What is read or written through a pointer to a member is not followed. */
    if (node_is(inner, NODE_NAME) && inner->symbol && inner->symbol->kind == SYMBOL_FIELD) {
        add_exit(flow, (struct escape){ESCAPE_SYNTAX, operand, NULL}, own_cell(flow, beside(operand, inner)), NULL);
        add_copy(flow, flow->unknown, own_cell(flow, beside(operand, inner)), operand);
    }
    while (node_is(inner, NODE_MEMBER) && !has_kind(node_child(inner, 0), TYPE_POINTER))
        inner = node_unparen(node_child(inner, 0));
    if (!node_is(node_unparen(operand.node), NODE_MEMBER))
        return locate(flow, operand);
    struct occurrence object = beside(operand, inner);
    struct cell *base = node_is(inner, NODE_MEMBER) ? evaluate(flow, child(object, 0)) : locate(flow, object);
    struct cell *memory = cell_filter(flow, base, KIND_BIT(VALUE_MAPPING) | KIND_BIT(VALUE_SVM), operand);
    return cell_join(flow, locate(flow, operand), memory, operand);
}

static struct cell *evaluate_unary(struct flow *flow, struct occurrence at)
{
    if (at.node->op == OP_ADDRESS)
        return evaluate_address(flow, child(at, 0));
    if (at.node->op == OP_DEREFERENCE)
        return evaluate_lvalue(flow, at);
    struct cell *operand = type_carries(at.node->type) ? evaluate(flow, child(at, 0)) : NULL;
    if (node_is_step(at.node) && has_kind(at.node, TYPE_POINTER) && type_of(at.node)->element->size == 1)
        add_store(flow, alter(flow, operand, cell_new(flow, NULL), at), locate(flow, child(at, 0)), at);
    return operand;
}

static struct cell *evaluate_binary(struct flow *flow, struct occurrence at)
{
    const struct node *node = at.node;
    bool left_is_number = has_kind(node_child(node, 0), TYPE_INTEGER),
         right_is_number = has_kind(node_child(node, 1), TYPE_INTEGER);
    if (node->op == OP_COMMA)
        return evaluate(flow, child(at, 1));
    if (node->op == OP_OTHER)
        return flow->unknown;
    if (has_kind(node, TYPE_POINTER))
        return alter(flow, evaluate(flow, child(at, left_is_number)), cell_new(flow, node->type), at);
    bool keeps_bits = node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_BIT_AND || node->op == OP_BIT_OR;
    if (!keeps_bits || !left_is_number || !right_is_number || !type_carries(node->type))
        return NULL;
    return cell_join(flow, evaluate(flow, child(at, 0)), evaluate(flow, child(at, 1)), at);
}

static struct cell *evaluate_assignment(struct flow *flow, struct occurrence at)
{
    const struct node *target = node_child(at.node, 0);
    /* A constructor's initialiser binds a reference field, where an assignment would write through it. */
    const struct node *block = at.node->parent;
    if (node_is(target, NODE_MEMBER) && target->symbol && node_is(block, NODE_BLOCK) &&
        node_is(block->parent, NODE_FUNCTION) && block->parent->symbol->is_constructor &&
        !is_collapsed(target->symbol) && !field_is_held(flow, target->symbol)) {
        add_copy(flow, evaluate_as(flow, child(at, 1), target->symbol->type), own_cell(flow, child(at, 0)), at);
        return NULL;
    }
    bool is_character = has_kind(target, TYPE_INTEGER) && strcmp(type_of(target)->name, "char") == 0 &&
                        target->kind != NODE_NAME && target->kind != NODE_MEMBER;
    if (!is_character && !type_carries(type_of(target)))
        return NULL;
    struct cell *value = is_character ? flow->unknown : evaluate_as(flow, child(at, 1), type_of(target));
    if (at.node->op != OP_NONE && has_kind(target, TYPE_POINTER))
        value = alter(flow, evaluate(flow, child(at, 0)), cell_new(flow, NULL), at);
    add_store(flow, value, locate(flow, child(at, 0)), at);
    if (is_local_handle(node_unparen(target)))
        add_copy(flow, value, assigned_cell(flow, at), at);
    const struct symbol *global = node_variable(target);
    if (global && global->kind == SYMBOL_GLOBAL && link_definitions(flow->project, target->unit, global)->len == 0)
        add_exit(flow, (struct escape){ESCAPE_GLOBAL, child(at, 0), NULL}, value, NULL);
    return is_character ? NULL : value;
}

static struct cell *evaluate_list(struct flow *flow, struct occurrence at)
{
    bool is_array = has_kind(at.node, TYPE_ARRAY);
    struct cell *whole = cell_new(flow, is_array ? at.node->type : NULL);
    if (g_hash_table_contains(flow->carriers, at.node))
        add_copy(flow, constant_cell(flow, at.node, VALUE_STRING, at.node), whole, at);
    for (unsigned i = 0; i < at.node->count; i++) {
        struct occurrence part = child(at, i);
        if (part.node->kind != NODE_ENTRY)
            add_copy(flow, evaluate_as(flow, part, is_array ? type_of(at.node)->element : at.node->type), whole, part);
        else
            add_copy(flow, evaluate_as(flow, child(part, 0), part.node->symbol ? part.node->symbol->type : NULL),
                     is_collapsed(part.node->symbol)          ? whole
                     : field_is_held(flow, part.node->symbol) ? own_field_cell(flow, whole, part)
                                                              : own_cell(flow, part),
                     part);
    }
    return is_array ? cell_address(flow, whole) : whole;
}

static struct cell *evaluate_variable(struct flow *flow, struct occurrence at)
{
    struct cell *cell = own_cell(flow, at);
    if (cell && at.node->symbol)
        add_copy(flow, evaluate_as(flow, child(at, 0), at.node->symbol->type), cell, at);
    return cell;
}

static void bind_range(struct flow *flow, struct occurrence at)
{
    struct occurrence variable = child(at, 0), range = child(at, 1);
    if (!node_is(variable.node, NODE_VARIABLE))
        return;
    /* The project's own containers keep their elements in fields, which the loop reaches through unseen calls. */
    struct cell *elements = is_pointer_like(range.node->type) ? evaluate(flow, range) : locate(flow, range);
    FOR_EACH (const struct symbol *, field, has_kind(range.node, TYPE_RECORD) ? type_of(range.node)->fields : NULL) {
        struct cell *held = field_in_any(flow, at, field);
        elements = cell_join(
            flow, elements,
            field->type->kind == TYPE_POINTER && !handle_kinds(field->type) ? held : cell_address(flow, held), at);
    }
    const struct type *type = variable.node->symbol->type;
    add_copy(flow, type->kind == TYPE_REFERENCE ? elements : cell_load(flow, elements, at, type),
             own_cell(flow, variable), variable);
}

static struct cell *evaluate_cast(struct flow *flow, struct occurrence at)
{
    struct cell *value = type_carries(at.node->type) ? evaluate(flow, child(at, 0)) : NULL;
    /* A pointer to a record is also one to its first field. */
    const struct node *operand = node_child(at.node, 0);
    const struct type *from = has_kind(operand, TYPE_POINTER) ? type_of(operand)->element : NULL;
    if (from && from->fields && from->fields->len && has_kind(at.node, TYPE_POINTER) &&
        handle_kinds(type_of(at.node)->element))
        return cell_address(flow, field_in_any(flow, at, from->fields->pdata[0]));
    return value;
}

/* With no initialiser, the first operand is an array's length. A pointer among the others is where the object is made.
 */
static struct cell *evaluate_new(struct flow *flow, struct occurrence at)
{
    struct occurrence first = child(at, 0);
    const struct type *made = at.node->type->element;
    bool is_length = has_kind(first.node, TYPE_INTEGER) && made && made->kind != TYPE_INTEGER;
    struct cell *value = first.node && !is_length ? evaluate_as(flow, first, first.node->type) : NULL;
    struct cell *address = heap_block(flow, at, value);
    for (unsigned i = 1; i < at.node->count; i++) {
        const struct node *operand = node_child(at.node, i);
        struct cell *place =
            has_kind(operand, TYPE_POINTER) || has_kind(operand, TYPE_ARRAY) ? evaluate(flow, child(at, i)) : NULL;
        add_store(flow, value, place, at);
        address = cell_join(flow, address, place, at);
    }
    return address;
}

static struct cell *compute(struct flow *flow, struct occurrence at)
{
    struct node *node = at.node;
    switch (node->kind) {
    case NODE_NAME:
        return evaluate_name(flow, at);
    case NODE_MEMBER:
        return node->symbol && node->symbol->kind == SYMBOL_FUNCTION ? evaluate_function(flow, at)
                                                                     : evaluate_lvalue(flow, at);
    case NODE_INDEX:
        return evaluate_lvalue(flow, at);
    case NODE_THIS:
        return state_of(at.frame)->self;
    case NODE_STRING:
        return evaluate_string(flow, node);
    case NODE_LAMBDA:
        return node->symbol ? evaluate_function(flow, at) : flow->unknown;
    case NODE_PAREN:
    case NODE_ENTRY:
        return evaluate(flow, child(at, 0));
    case NODE_CAST:
        return evaluate_cast(flow, at);
    case NODE_UNARY:
        return evaluate_unary(flow, at);
    case NODE_BINARY:
        return evaluate_binary(flow, at);
    case NODE_ASSIGN:
        return evaluate_assignment(flow, at);
    case NODE_CHOICE:
        return cell_join(flow, evaluate(flow, child(at, 1)), evaluate(flow, child(at, 2)), at);
    case NODE_CALL:
        return returns_reference(node) ? evaluate_lvalue(flow, at) : call_result(flow, at);
    case NODE_LIST:
        return evaluate_list(flow, at);
    case NODE_NEW:
        return evaluate_new(flow, at);
    case NODE_VA_ARG:
        return cell_load(flow, locate_object(flow, child(at, 0)), at, node->type);
    case NODE_STATEMENTS:
        return node->count ? evaluate(flow, child(child(at, 0), node->children[0]->count - 1)) : NULL;
    case NODE_VARIABLE:
        return evaluate_variable(flow, at);
    case NODE_FOR_RANGE:
        bind_range(flow, at);
        return NULL;
    case NODE_RETURN:
        if (at.frame->function)
            add_copy(flow, evaluate_as(flow, child(at, 0), at.frame->function->symbol->type->element),
                     state_of(at.frame)->result, at);
        return NULL;
    case NODE_UNSEEN:
        expose_to_unseen(flow, at);
        return NULL;
    case NODE_THROW:
    case NODE_UNKNOWN:
        return evaluate_unknown(flow, at);
    default:
        return NULL;
    }
}

struct cell *evaluate(struct flow *flow, struct occurrence at)
{
    if (!at.node || at.node->has_value)
        return NULL;
    GHashTable *cells = state_of(at.frame)->cells;
    void *cell;
    if (!g_hash_table_lookup_extended(cells, at.node, NULL, &cell)) {
        g_hash_table_insert(cells, at.node, NULL);
        cell = compute(flow, at);
        g_hash_table_insert(cells, at.node, cell);
    }
    return cell;
}
