#include "proofs/alignment/pointers.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/guards.h"
#include "proofs/alignment/linked.h"
#include "proofs/alignment/variables.h"

/* What a move is a multiple of. A kernel that adds a number from its host to a pointer to bytes, and then reads floats
 * there, is taken to be given whole floats; `assumed` counts on that, and only ever vouches for one element. */
struct distance {
    uint32_t proven, assumed;
    uint32_t before; /* what a test or a mask shows the address to be a multiple of before the move; or 0 */
};

static const struct distance NO_MOVE = {FULLY_ALIGNED, FULLY_ALIGNED, 0};

/* A step, together with a move that came before it. */
static struct distance after(struct distance step, uint32_t proven, uint32_t assumed)
{
    return (struct distance){MIN(step.proven, MAX(proven, step.before)), MIN(step.assumed, MAX(assumed, step.before)),
                             step.before};
}

static struct distance from_multiple(struct distance step, uint32_t multiple)
{
    step.before = MAX(step.before, multiple);
    return step;
}

struct pointer_edge {
    const void *to;
    struct distance step;
};

struct pointers {
    struct project *project;
    const struct spellings *spellings;
    GHashTable *edges;    /* lists, by the cell that they leave */
    GHashTable *accesses; /* the cells that are accesses */
    bool weighs_indices;
};

/* The one cell for all memory that has no name: elements of arrays, members of unions, targets of pointers. */
static const char ANYWHERE;

static void connect(struct pointers *pointers, const void *from, const void *to, struct distance step)
{
    struct pointer_edge *edge = ARENA_NEW(pointers->project->arena, struct pointer_edge);
    *edge = (struct pointer_edge){to, step};
    g_ptr_array_add(table_list(pointers->project->arena, pointers->edges, from), edge);
}

static const void *field_cell(const struct symbol *field)
{
    return field && field->owner && !field->owner->is_union ? (const void *)field : &ANYWHERE;
}

static bool is_union(const struct node *node)
{
    return node && node->type && node->type->is_union;
}

/* The members of a union that is a variable share its cell, and so do the lanes of a vector. */
static const void *cell_of(const struct node *lvalue)
{
    lvalue = node_unparen(lvalue);
    if (lvalue->kind == NODE_NAME && lvalue->symbol)
        return lvalue->symbol;
    if (node_child(lvalue, 0) && node_child(lvalue, 0)->type->kind == TYPE_VECTOR)
        return cell_of(node_child(lvalue, 0));
    if (lvalue->kind != NODE_MEMBER || is_union(lvalue))
        return &ANYWHERE;
    return is_union(node_child(lvalue, 0)) ? cell_of(node_child(lvalue, 0)) : field_cell(lvalue->symbol);
}

static bool has_kind(const struct node *node, enum type_kind kind)
{
    return node && node->type && node->type->kind == kind;
}

static bool is_address(const struct node *node)
{
    return has_kind(node, TYPE_POINTER) || has_kind(node, TYPE_ARRAY);
}

/* What the size of the thing pointed at is a multiple of. An address that is cast to an integer moves by bytes. */
static uint32_t stride_of(const struct node *pointer)
{
    const struct type *element = is_address(pointer) ? pointer->type->element : NULL;
    while (element && element->kind == TYPE_ARRAY && !element->size)
        element = element->element;
    return element && element->kind != TYPE_VOID ? multiple_of_constant(element->size) : 1;
}

/* The step after a pointer has also moved by `count` elements, or by one. */
static struct distance moved(struct pointers *pointers, struct distance step, const struct node *pointer,
                             const struct node *count)
{
    const uint32_t size = stride_of(pointer);
    if (!pointers->weighs_indices)
        return step;
    if (size >= WIDEST_ALIGNMENT || !count)
        return after(step, size, size);
    uint32_t proven = multiple_of_product(size, multiple_of(pointers->project, NULL, count));
    return after(step, proven, size == 1 ? multiple_assumed(pointers->project, count) : proven);
}

static void flow(struct pointers *pointers, const struct node *value, const void *to, struct distance step);

static void flow_address(struct pointers *pointers, const struct node *lvalue, const void *to, struct distance step)
{
    lvalue = node_unparen(lvalue);
    const struct node *pointer = lvalue_pointer(lvalue);
    if (lvalue->kind == NODE_MEMBER && lvalue->symbol && lvalue->symbol->owner && pointers->weighs_indices)
        step = after(step, field_alignment(lvalue->symbol), field_alignment(lvalue->symbol));
    if (pointer && lvalue->kind == NODE_INDEX)
        step = moved(pointers, step, pointer, node_child(lvalue, 1));
    if (pointer)
        flow(pointers, pointer, to, step);
    else if (lvalue->kind == NODE_MEMBER)
        flow_address(pointers, node_child(lvalue, 0), to, step);
    else if (lvalue->kind == NODE_NAME && lvalue->symbol && lvalue->symbol->definition)
        connect(pointers, lvalue->symbol->definition, to, step);
}

static void flow_children(struct pointers *pointers, const struct node *node, unsigned first, const void *to,
                          struct distance step)
{
    for (unsigned i = first; i < node->count; i++)
        flow(pointers, node->children[i], to, step);
}

/* An address that was cast to an integer stays an address through sums and masks. Only what is added to the cast
 * itself is weighed. */
static void flow_operation(struct pointers *pointers, const struct node *operation, const void *to,
                           struct distance step)
{
    const struct node *left = node_child(operation, 0), *right = node_child(operation, 1);
    if (operation->op == OP_COMMA || operation->op == OP_NONE)
        flow(pointers, right, to, step);
    else if (is_address(operation) ? is_address(left) : operation->op == OP_ADD && is_address(node_bare(left)))
        flow(pointers, left, to, moved(pointers, step, left, right));
    else if (is_address(operation) && is_address(right))
        flow(pointers, right, to, moved(pointers, step, right, left));
    else if (operation->op == OP_BIT_AND && right->has_value)
        flow(pointers, left, to, from_multiple(step, multiple_of_constant(right->value)));
    else if (operation->op < OP_AND && !is_address(left))
        flow_children(pointers, operation, 0, to, step);
}

static void flow_lvalue(struct pointers *pointers, const struct node *lvalue, const void *to, struct distance step)
{
    if (has_kind(lvalue, TYPE_ARRAY))
        flow_address(pointers, lvalue, to, step);
    else
        connect(pointers, cell_of(lvalue), to, step);
}

static void flow_call(struct pointers *pointers, const struct node *call, const void *to, struct distance step)
{
    const bool is_seen = call->symbol && call->symbol->definition;
    if (is_seen)
        connect(pointers, call->symbol, to, step);
    FOR_EACH (const struct node *, body, linked_bodies(pointers->spellings, call))
        connect(pointers, body->symbol, to, step);
    for (unsigned i = 0; !is_seen && i < call_argument_count(call); i++)
        if (is_address(call) || !is_address(call_argument_at(call, i)))
            flow(pointers, call_argument_at(call, i), to, step);
    if (is_address(call) && !(call->symbol && call->symbol->kind == SYMBOL_FUNCTION))
        connect(pointers, &ANYWHERE, to, step);
}

/* An integer is too narrow for an address if no device has such addresses. */
static bool may_hold_address(const struct node *value)
{
    const struct type *type = value->type ? type_scalar(value->type) : NULL;
    return !type || (type->kind == TYPE_INTEGER ? type->size >= (int64_t)sizeof(uint32_t) : type->kind != TYPE_FLOAT);
}

/* Connects the cells that an expression's value comes from to another. */
static void flow(struct pointers *pointers, const struct node *value, const void *to, struct distance step)
{
    if (!value || value->has_value || !may_hold_address(value))
        return;
    if (pointers->weighs_indices && is_address(value))
        step = from_multiple(step, guarded_multiple(pointers->project, value));
    if (is_union(value) && node_unparen(value)->kind != NODE_NAME)
        connect(pointers, &ANYWHERE, to, step);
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

static void connect_arguments(struct pointers *pointers, const struct node *call, const struct node *callee)
{
    for (unsigned i = 0; callee && i < function_parameter_count(callee); i++)
        flow(pointers, call_argument_at(call, i), callee->children[i]->symbol, NO_MOVE);
}

static void connect_unary(struct pointers *pointers, const struct node *node)
{
    const struct node *operand = node_child(node, 0);
    if (!has_kind(operand, TYPE_POINTER) && !is_union(operand))
        return;
    if (node_is_step(node))
        connect(pointers, cell_of(operand), cell_of(operand), moved(pointers, NO_MOVE, operand, NULL));
    if (node->op == OP_ADDRESS) {
        connect(pointers, cell_of(operand), &ANYWHERE, NO_MOVE);
        connect(pointers, &ANYWHERE, cell_of(operand), NO_MOVE);
    }
}

/* The cell for what a `return` gives: its function's, or none by name in a block. */
static const void *result_cell(const struct node *node)
{
    while (node->parent && node->kind != NODE_UNKNOWN)
        node = node->parent;
    return node->kind == NODE_FUNCTION ? (const void *)node->symbol : &ANYWHERE;
}

static void connect_statement(struct pointers *pointers, const struct node *node)
{
    const struct node *first = node_child(node, 0);
    switch (node->kind) {
    case NODE_VARIABLE:
        flow(pointers, first, has_kind(node, TYPE_ARRAY) ? &ANYWHERE : (const void *)node->symbol, NO_MOVE);
        break;
    case NODE_ENTRY:
        flow(pointers, first,
             (has_kind(first, TYPE_ARRAY) && first->kind == NODE_LIST) || is_union(first) ? &ANYWHERE
                                                                                          : field_cell(node->symbol),
             NO_MOVE);
        break;
    case NODE_ASSIGN:
        flow(pointers, node, cell_of(first), NO_MOVE);
        break;
    case NODE_RETURN:
        flow(pointers, first, node_function(node)->symbol, NO_MOVE);
        if (result_cell(node) == &ANYWHERE)
            flow(pointers, first, &ANYWHERE, NO_MOVE);
        break;
    case NODE_CALL:
        connect_arguments(pointers, node, node->symbol ? node->symbol->definition : NULL);
        FOR_EACH (const struct node *, body, linked_bodies(pointers->spellings, node))
            connect_arguments(pointers, node, body);
        /* A union that goes to another text takes its members out of its variable. */
        for (unsigned i = 0; node->symbol && !function_body(node->symbol->definition) && i < call_argument_count(node);
             i++)
            flow(pointers, is_union(call_argument_at(node, i)) ? call_argument_at(node, i) : NULL, &ANYWHERE, NO_MOVE);
        break;
    case NODE_UNARY:
        connect_unary(pointers, node);
        break;
    default:
        break;
    }
}

struct pointers *pointers_new(const struct spellings *spellings, const GPtrArray *units, bool weighs_indices)
{
    struct project *project = spellings->project;
    struct pointers *pointers = ARENA_NEW(project->arena, struct pointers);
    *pointers =
        (struct pointers){project, spellings, arena_table(project->arena), arena_table(project->arena), weighs_indices};
    FOR_EACH (const struct unit *, unit, units)
        FOR_EACH (const struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root)
                connect_statement(pointers, node);
    return pointers;
}

void pointers_watch(struct pointers *pointers, struct access *access)
{
    g_hash_table_add(pointers->accesses, access);
    /* An index in the access itself counts whole values, so it cannot misalign them. */
    flow(pointers, access->pointer, access, NO_MOVE);
}

struct access *pointers_fix_variable(struct pointers *pointers, const struct symbol *variable, struct span at,
                                     uint32_t need, const char *obstacle)
{
    const struct type *pointer = variable->type;
    while (variable->kind == SYMBOL_FIELD && pointer->kind == TYPE_ARRAY)
        pointer = pointer->element;
    struct access *access = ARENA_NEW(pointers->project->arena, struct access);
    *access = (struct access){.kind = ACCESS_FIXED, .at = at, .type = pointer->element, .obstacle = obstacle};
    access->need = access->least = (uint32_t)MAX(access->type->alignment, need);
    access->reaches = arena_list(pointers->project->arena);
    g_hash_table_add(pointers->accesses, access);
    connect(pointers, variable->kind == SYMBOL_FIELD ? field_cell(variable) : variable, access, NO_MOVE);
    if (pointer != variable->type)
        connect(pointers, &ANYWHERE, access, NO_MOVE);
    return access;
}

bool pointers_lead_from(const struct pointers *pointers, const struct node *variable)
{
    return g_hash_table_contains(pointers->edges, variable);
}

/* What the configuration declares for a buffer that has no offset of a known name holds for all that is added to it. */
static uint32_t index_alignment(const struct access *access, const struct base *base, struct distance distance)
{
    if (!access->node)
        return FULLY_ALIGNED;
    bool is_whole = access->kind == ACCESS_FIXED && access->type->kind != TYPE_VECTOR;
    uint32_t element = is_whole ? access->need : lane_size(access->type);
    uint32_t declared = base->parameter && !base->parameter->partner && !base->has_own_offset ? base->declared : 1;
    return MAX(MAX(distance.proven, declared), MIN(distance.assumed, element));
}

/* Pointers of all address spaces meet in memory that has no name. */
static bool may_reach(const struct access *access, const struct base *base)
{
    return access->type->space == SPACE_GENERIC || (access->type->space == SPACE_GLOBAL) == (base->parameter != NULL) ||
           (base->parameter && access->type->space == SPACE_PRIVATE);
}

static void add_reach(const struct pointers *pointers, GHashTable *reaches, struct access *access, struct reach start,
                      struct distance distance)
{
    struct reach *reach = g_hash_table_lookup(reaches, access);
    if (!may_reach(access, start.base))
        return;
    if (!reach) {
        reach = ARENA_NEW(pointers->project->arena, struct reach);
        g_ptr_array_add(access->reaches, reach);
        g_hash_table_insert(reaches, access, reach);
    }
    *reach = start;
    reach->index = index_alignment(access, start.base, distance);
}

void pointers_spread(struct pointers *pointers, const void *cell, struct reach start)
{
    g_autoptr(GHashTable) distances = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) reaches = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_hash_table_insert(distances, (void *)cell, g_memdup2(&NO_MOVE, sizeof NO_MOVE));
    g_ptr_array_add(pending, (void *)cell);
    FOR_EACH (void *, from, pending) {
        const struct distance distance = *(struct distance *)g_hash_table_lookup(distances, from);
        if (g_hash_table_contains(pointers->accesses, from))
            add_reach(pointers, reaches, from, start, distance);
        FOR_EACH (const struct pointer_edge *, edge, g_hash_table_lookup(pointers->edges, from)) {
            const struct distance *before = g_hash_table_lookup(distances, edge->to);
            const struct distance along = after(edge->step, distance.proven, distance.assumed);
            const struct distance now = after(before ? *before : NO_MOVE, along.proven, along.assumed);
            if (!edge->to || (before && before->proven == now.proven && before->assumed == now.assumed))
                continue;
            g_hash_table_insert(distances, (void *)edge->to, g_memdup2(&now, sizeof now));
            g_ptr_array_add(pending, (void *)edge->to);
        }
    }
}
