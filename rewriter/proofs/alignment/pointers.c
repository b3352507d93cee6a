#include "proofs/alignment/pointers.h"
#include "proofs/alignment/describe.h"

struct edge {
    const void *to;
    uint32_t step; /* what the move is a multiple of */
};

struct pointers {
    struct project *project;
    GHashTable *edges;    /* lists, by the cell that they leave */
    GHashTable *accesses; /* the cells that are accesses */
    bool has_vectors;     /* without them, indices do not matter */
};

/* The one cell for all memory that has no name: elements of arrays, members of unions, targets of pointers. */
static const char ANYWHERE;

static void connect(struct pointers *pointers, const void *from, const void *to, uint32_t step)
{
    struct edge *edge = ARENA_NEW(pointers->project->arena, struct edge);
    *edge = (struct edge){to, step};
    g_ptr_array_add(table_list(pointers->project->arena, pointers->edges, from), edge);
}

static const void *field_cell(const struct symbol *field)
{
    return field && field->owner && !field->owner->is_union ? (const void *)field : &ANYWHERE;
}

static const void *cell_of(const struct node *lvalue)
{
    lvalue = node_unparen(lvalue);
    if (lvalue->kind == NODE_NAME && lvalue->symbol)
        return lvalue->symbol;
    return lvalue->kind == NODE_MEMBER ? field_cell(lvalue->symbol) : &ANYWHERE;
}

static bool has_kind(const struct node *node, enum type_kind kind)
{
    return node && node->type && node->type->kind == kind;
}

static bool is_address(const struct node *node)
{
    return has_kind(node, TYPE_POINTER) || has_kind(node, TYPE_ARRAY);
}

/* The step after a pointer has also moved by `count` elements, or by one. */
static uint32_t moved(struct pointers *pointers, uint32_t step, const struct node *pointer, const struct node *count)
{
    const struct type *element = pointer->type->element;
    uint32_t size = element && element->size ? multiple_of_constant(element->size) : 1;
    if (size >= MIN(step, WIDEST_ALIGNMENT) || !count || !pointers->has_vectors)
        return MIN(step, size);
    uint32_t distance = multiple_of_product(size, multiple_of(pointers->project, NULL, count));
    return MIN(step, distance);
}

static void flow(struct pointers *pointers, const struct node *value, const void *to, uint32_t step);

static void flow_address(struct pointers *pointers, const struct node *lvalue, const void *to, uint32_t step)
{
    lvalue = node_unparen(lvalue);
    const struct node *pointer = lvalue_pointer(lvalue);
    if (lvalue->kind == NODE_MEMBER)
        step = MIN(step, multiple_of_constant(MAX(lvalue->type->alignment, 1)));
    if (pointer && lvalue->kind == NODE_INDEX)
        step = moved(pointers, step, pointer, node_child(lvalue, 1));
    if (pointer)
        flow(pointers, pointer, to, step);
    else if (lvalue->kind == NODE_MEMBER)
        flow_address(pointers, node_child(lvalue, 0), to, step);
}

static void flow_children(struct pointers *pointers, const struct node *node, unsigned first, const void *to,
                          uint32_t step)
{
    for (unsigned i = first; i < node->count; i++)
        flow(pointers, node->children[i], to, step);
}

/* An address that was cast to an integer stays an address through sums and masks. */
static void flow_operation(struct pointers *pointers, const struct node *operation, const void *to, uint32_t step)
{
    const struct node *left = node_child(operation, 0), *right = node_child(operation, 1);
    if (operation->op == OP_COMMA || operation->op == OP_NONE)
        flow(pointers, right, to, step);
    else if (is_address(operation) && is_address(left))
        flow(pointers, left, to, moved(pointers, step, left, right));
    else if (is_address(operation) && is_address(right))
        flow(pointers, right, to, moved(pointers, step, right, left));
    else if (operation->op < OP_AND && !is_address(left))
        flow_children(pointers, operation, 0, to, 1);
}

static void flow_lvalue(struct pointers *pointers, const struct node *lvalue, const void *to, uint32_t step)
{
    if (has_kind(lvalue, TYPE_ARRAY))
        flow_address(pointers, lvalue, to, step);
    else if (has_kind(lvalue, TYPE_POINTER) || cell_of(lvalue) != &ANYWHERE)
        connect(pointers, cell_of(lvalue), to, step);
}

static void flow_call(struct pointers *pointers, const struct node *call, const void *to, uint32_t step)
{
    if (call->symbol && call->symbol->definition)
        connect(pointers, call->symbol, to, step);
    else if (is_address(call))
        flow_children(pointers, call, 1, to, call->symbol && call->symbol->is_system ? step : 1);
}

/* Connects the cells that an expression's value comes from to another. */
static void flow(struct pointers *pointers, const struct node *value, const void *to, uint32_t step)
{
    if (!value || value->has_value || has_kind(value, TYPE_FLOAT) || has_kind(value, TYPE_VECTOR))
        return;
    if (value->kind == NODE_NAME || value->kind == NODE_MEMBER || lvalue_pointer(value))
        flow_lvalue(pointers, value, to, step);
    else if (value->kind == NODE_BINARY || value->kind == NODE_ASSIGN)
        flow_operation(pointers, value, to, step);
    else if (value->kind == NODE_CALL)
        flow_call(pointers, value, to, step);
    else if (value->kind == NODE_UNARY && value->op == OP_ADDRESS)
        flow_address(pointers, node_child(value, 0), to, step);
    else if (value->kind == NODE_STATEMENTS && node_child(value, 0)->count)
        flow_children(pointers, value->children[0], value->children[0]->count - 1, to, step);
    else if (value->kind != NODE_SIZEOF && value->kind != NODE_ENTRY && value->op != OP_NOT)
        flow_children(pointers, value, value->kind == NODE_CHOICE, to, step);
}

static void connect_arguments(struct pointers *pointers, const struct node *call)
{
    const struct node *callee = call->symbol ? call->symbol->definition : NULL;
    for (unsigned i = 0; callee && i < function_parameter_count(callee); i++)
        flow(pointers, call_argument_at(call, i), callee->children[i]->symbol, FULLY_ALIGNED);
}

static void connect_unary(struct pointers *pointers, const struct node *node)
{
    const struct node *operand = node_child(node, 0);
    if (!has_kind(operand, TYPE_POINTER))
        return;
    if (node_is_step(node))
        connect(pointers, cell_of(operand), cell_of(operand), moved(pointers, FULLY_ALIGNED, operand, NULL));
    if (node->op == OP_ADDRESS) {
        connect(pointers, cell_of(operand), &ANYWHERE, FULLY_ALIGNED);
        connect(pointers, &ANYWHERE, cell_of(operand), FULLY_ALIGNED);
    }
}

static void connect_statement(struct pointers *pointers, const struct node *node)
{
    const struct node *first = node_child(node, 0);
    switch (node->kind) {
    case NODE_VARIABLE:
        flow(pointers, first, has_kind(node, TYPE_ARRAY) ? &ANYWHERE : (const void *)node->symbol, FULLY_ALIGNED);
        break;
    case NODE_ENTRY:
        flow(pointers, first,
             has_kind(first, TYPE_ARRAY) && first->kind == NODE_LIST ? &ANYWHERE : field_cell(node->symbol),
             FULLY_ALIGNED);
        break;
    case NODE_ASSIGN:
        if (has_kind(first, TYPE_POINTER) || cell_of(first) != &ANYWHERE)
            flow(pointers, node, cell_of(first), FULLY_ALIGNED);
        break;
    case NODE_RETURN:
        flow(pointers, first, node_function(node)->symbol, FULLY_ALIGNED);
        break;
    case NODE_CALL:
        connect_arguments(pointers, node);
        break;
    case NODE_UNARY:
        connect_unary(pointers, node);
        break;
    default:
        break;
    }
}

static bool is_half(const struct type *type)
{
    return type->kind == TYPE_FLOAT && type->size == 2;
}

static bool points_at_vectors(const struct unit *unit)
{
    FOR_EACH (const struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            if (is_address(node) && node->type->element &&
                (node->type->element->kind == TYPE_VECTOR || is_half(node->type->element)))
                return true;
    return false;
}

struct pointers *pointers_new(struct project *project, const struct unit *unit)
{
    struct pointers *pointers = ARENA_NEW(project->arena, struct pointers);
    *pointers =
        (struct pointers){project, arena_table(project->arena), arena_table(project->arena), points_at_vectors(unit)};
    FOR_EACH (const struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            connect_statement(pointers, node);
    return pointers;
}

void pointers_watch(struct pointers *pointers, struct access *access)
{
    g_hash_table_add(pointers->accesses, access);
    /* An index in the access itself counts whole values, so it cannot misalign them. */
    flow(pointers, access->pointer, access, MAX(access->need, 1));
}

struct access *pointers_fix_variable(struct pointers *pointers, const struct symbol *variable, struct span at,
                                     uint32_t need, const char *obstacle)
{
    struct access *access = ARENA_NEW(pointers->project->arena, struct access);
    *access = (struct access){.kind = ACCESS_FIXED, .at = at, .type = variable->type->element, .obstacle = obstacle};
    access->need = access->least = (uint32_t)MAX(access->type->alignment, need);
    access->reaches = arena_list(pointers->project->arena);
    g_hash_table_add(pointers->accesses, access);
    connect(pointers, variable, access, FULLY_ALIGNED);
    return access;
}

static void add_reach(struct pointers *pointers, struct access *access, struct reach start, uint32_t index)
{
    GPtrArray *reaches = access->reaches;
    struct reach *reach = reaches->len ? reaches->pdata[reaches->len - 1] : NULL;
    if (!reach || reach->base != start.base) {
        reach = ARENA_NEW(pointers->project->arena, struct reach);
        g_ptr_array_add(reaches, reach);
    }
    *reach = start;
    reach->index = index;
}

void pointers_spread(struct pointers *pointers, const struct symbol *parameter, struct reach start)
{
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_hash_table_insert(steps, (void *)parameter, GUINT_TO_POINTER(start.index));
    g_ptr_array_add(pending, (void *)parameter);
    FOR_EACH (void *, cell, pending) {
        uint32_t step = GPOINTER_TO_UINT(g_hash_table_lookup(steps, cell));
        if (g_hash_table_contains(pointers->accesses, cell))
            add_reach(pointers, cell, start, step);
        FOR_EACH (const struct edge *, edge, g_hash_table_lookup(pointers->edges, cell)) {
            uint32_t before = GPOINTER_TO_UINT(g_hash_table_lookup(steps, edge->to)), now = MIN(step, edge->step);
            if (!edge->to || (before && before <= now))
                continue;
            g_hash_table_insert(steps, (void *)edge->to, GUINT_TO_POINTER(now));
            g_ptr_array_add(pending, (void *)edge->to);
        }
    }
}
