/* A transfer is plainly inside its region if all the numbers are constants, or if it is the whole region. */
#include "facts/values/values.h"
#include "model/handle.h"
#include "proofs/direct/steps.h"

enum { MOST_TERMS = 16, DIMENSIONS = 3 };

/* What numbers are read against: `region.size` stands for `size`. */
struct region_size {
    struct project *project;
    const struct symbol *region;
    struct occurrence size;
};

static bool never_changes(struct project *project, const struct node *name)
{
    const struct symbol *variable = node_variable(name);
    return variable && variable->definition && variable_is_fixed(project, name->unit, variable);
}

static bool names_size(const struct region_size *known, const struct node *node)
{
    return known->region && node_is(node, NODE_MEMBER) && node_variable(node_child(node, 0)) == known->region &&
           g_str_equal(node->symbol->name, "size");
}

static bool evaluate(const struct region_size *known, struct occurrence at, unsigned depth, uint64_t *number);

static bool evaluate_element(const struct region_size *known, struct occurrence array, uint64_t index, unsigned depth,
                             uint64_t *number)
{
    array = value_origin(known->project, array.frame, array.node);
    if (node_variable(array.node) && never_changes(known->project, array.node))
        array.node = node_bare(node_child(node_variable(array.node)->definition, 0));
    /* std::array wraps its elements in a field. */
    while (node_is(node_child(array.node, 0), NODE_ENTRY) || node_is(node_child(array.node, 0), NODE_LIST))
        array.node = array.node->children[0];
    if (!node_is(array.node, NODE_LIST) || index >= DIMENSIONS)
        return false;
    *number = 0;
    return index >= array.node->count || array.node->children[index]->kind == NODE_EMPTY ||
           evaluate(known, (struct occurrence){array.node->children[index], array.frame}, depth + 1, number);
}

static bool evaluate(const struct region_size *known, struct occurrence at, unsigned depth, uint64_t *number)
{
    int64_t value;
    uint64_t left, right;
    if (!at.node || depth > settings_budget(known->project->settings, MOST_TERMS))
        return false;
    if (surely(value_constant(known->project, at.frame, at.node, &value))) {
        *number = (uint64_t)value;
        return value >= 0;
    }
    const struct node *node = node_unparen(at.node);
    if (names_size(known, node))
        return evaluate(&(struct region_size){known->project, NULL, {0}}, known->size, depth + 1, number);
    struct occurrence first = {node_child(node, 0), at.frame}, second = {node_child(node, 1), at.frame};
    if (node->kind == NODE_INDEX)
        return evaluate(known, second, depth + 1, &right) && evaluate_element(known, first, right, depth, number);
    if (node->kind != NODE_BINARY || node->type->size != sizeof *number || !evaluate(known, first, depth + 1, &left) ||
        !evaluate(known, second, depth + 1, &right))
        return false;
    return (node->op == OP_ADD && !__builtin_add_overflow(left, right, number)) ||
           (node->op == OP_SUBTRACT && !__builtin_sub_overflow(left, right, number)) ||
           (node->op == OP_MULTIPLY && !__builtin_mul_overflow(left, right, number));
}

bool plain_number(struct project *project, const struct frame *frame, const struct node *node, uint64_t *number)
{
    return evaluate(&(struct region_size){.project = project},
                    (struct occurrence){(struct node *)node, (struct frame *)frame}, 0, number);
}

bool plain_element(struct project *project, const struct frame *frame, const struct node *array, unsigned index,
                   uint64_t *number)
{
    return evaluate_element(&(struct region_size){.project = project},
                            (struct occurrence){(struct node *)array, (struct frame *)frame}, index, 0, number);
}

static struct node *size_in(const struct node *list)
{
    list = handle_inside(list);
    for (unsigned index = 0; node_is(list, NODE_LIST) && index < list->count; index++)
        if (list->children[index]->kind == NODE_ENTRY && g_str_equal(list->children[index]->symbol->name, "size"))
            return node_child(list->children[index], 0);
    return NULL;
}

struct size_search {
    const struct symbol *region;
    struct node *size;
    unsigned stores;
};

static bool find_size(const struct point *point, void *context)
{
    struct size_search *search = context;
    const struct node *node = point->node;
    if (point->kind != POINT_NODE || node->symbol != search->region)
        return true;
    const struct node *place = node_is(node->parent, NODE_MEMBER) ? node->parent : node;
    if (node->kind != NODE_VARIABLE &&
        (!node_may_be_written(node) || (place != node && !g_str_equal(place->symbol->name, "size"))))
        return true;
    struct node *value = node->kind == NODE_VARIABLE                 ? node_child(node, 0)
                         : assignment_target(place->parent) == place ? assignment_value(place->parent)
                                                                     : NULL;
    search->size = place == node ? size_in(value) : value;
    search->stores++;
    return false;
}

/* What a local region's size was last given before a node, if that is one expression. */
static struct node *size_before(struct project *project, const struct symbol *region, const struct node *node)
{
    struct size_search search = {.region = region};
    const struct writes *writes = writes_of(project, node->unit, region);
    FOR_EACH (const struct write *, write, writes->all)
        if (write->kind > WRITE_UPDATE || writes->is_captured)
            return NULL;
    control_walk(control_of(project, node_function(node)), node, BACKWARD, find_size, &search);
    return search.stores == 1 ? search.size : NULL;
}

/* Whether two expressions are the same product or sum of constants and variables that never change. */
static bool are_equal(struct project *project, struct occurrence a, struct occurrence b, unsigned depth)
{
    uint64_t left, right;
    if (plain_number(project, a.frame, a.node, &left) && plain_number(project, b.frame, b.node, &right))
        return left == right;
    struct occurrence first = value_origin(project, a.frame, a.node), second = value_origin(project, b.frame, b.node);
    if (node_is(node_unparen(a.node), NODE_NAME) && nodes_alike(a.node, b.node) && never_changes(project, a.node))
        return true;
    if (first.node->is_unsettled || second.node->is_unsettled)
        return first.node->spelling.source && span_is(second.node->spelling, span_text(first.node->spelling));
    if (node_variable(first.node))
        return node_variable(first.node) == node_variable(second.node) && never_changes(project, first.node);
    if (first.node->kind != NODE_BINARY || second.node->kind != NODE_BINARY || first.node->op != second.node->op ||
        depth > settings_budget(project->settings, MOST_TERMS) / 2)
        return false;
    for (unsigned swapped = 0; swapped <= (first.node->op == OP_ADD || first.node->op == OP_MULTIPLY); swapped++) {
        bool match = true;
        for (unsigned side = 0; side < 2 && match; side++)
            match = are_equal(project, (struct occurrence){first.node->children[side], first.frame},
                              (struct occurrence){second.node->children[side ^ swapped], second.frame}, depth + 1);
        if (match)
            return true;
    }
    return false;
}

static struct occurrence argument_of(const struct use *use, enum role role)
{
    return (struct occurrence){known_argument(use->known, use->call, role), use->frame};
}

/* The first byte past a box. */
static bool end_of_box(const struct region_size *known, const struct use *use, struct occurrence origin, uint64_t *end)
{
    enum { FIRST_PITCH = 6 };
    uint64_t corner[DIMENSIONS], box[DIMENSIONS], pitch[DIMENSIONS] = {1};
    *end = 1;
    for (unsigned axis = 0; axis < DIMENSIONS; axis++) {
        struct node *given = call_argument_at(use->call, FIRST_PITCH + (use->role == ROLE_TARGET ? 2 : 0) + axis - 1);
        if (!evaluate_element(known, origin, axis, 0, &corner[axis]) ||
            !evaluate_element(known, argument_of(use, ROLE_REGION), axis, 0, &box[axis]) ||
            (axis && !evaluate(known, (struct occurrence){given, use->frame}, 0, &pitch[axis])))
            return false;
        pitch[axis] = pitch[axis] ? pitch[axis] : box[axis - 1] * pitch[axis - 1];
        if (box[axis] == 0 || (corner[axis] | box[axis] | pitch[axis]) > INT32_MAX)
            return false;
        *end += (corner[axis] + box[axis] - 1) * pitch[axis];
    }
    return true;
}

static bool fits(const struct region_size *known, const struct use *use, bool is_dominated)
{
    enum call_kind kind = use->known->kind;
    struct occurrence offset = argument_of(use, use->role == ROLE_TARGET ? ROLE_TARGET_OFFSET : ROLE_OFFSET),
                      length = argument_of(use, ROLE_SIZE);
    uint64_t size, start, count;
    bool has_size = plain_number(known->project, known->size.frame, known->size.node, &size);
    if (kind == CALL_READ_RECT || kind == CALL_WRITE_RECT || kind == CALL_COPY_RECT)
        return has_size && end_of_box(known, use, offset, &count) && count <= size;
    if (!length.node || !evaluate(known, offset, 0, &start))
        return false;
    if (has_size && evaluate(known, length, 0, &count))
        return start <= size && count <= size - start;
    return start == 0 && is_dominated &&
           (names_size(known, node_unparen(length.node)) || are_equal(known->project, length, known->size, 0));
}

bool transfer_is_inside(struct project *project, const struct local_slice *slice, const struct use *use,
                        const struct frame *frame)
{
    const struct node *call = use->call;
    for (const struct frame *inner = use->frame; inner != frame; inner = inner->caller)
        call = inner->call;
    FOR_EACH (const struct node *, creation, slice->creations) {
        const struct node *object = node_address_of(call_argument(creation, ROLE_REGION));
        const struct symbol *region = node_variable(object);
        region = region && region->kind == SYMBOL_LOCAL && region->type->kind == TYPE_RECORD ? region : NULL;
        struct node *size = region ? size_before(project, region, creation) : size_in(object);
        struct region_size known = {project,
                                    region && size_before(project, region, call) == size ? region : NULL,
                                    {size, (struct frame *)frame}};
        if (!size || !fits(&known, use, control_dominates(control_of(project, slice->function), creation, call)))
            return false;
    }
    return true;
}
