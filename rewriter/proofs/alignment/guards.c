#include "proofs/alignment/guards.h"
#include "facts/values/values.h"
#include "proofs/alignment/multiple.h"

/* The condition that chooses a node as a branch, or NULL. */
static const struct node *condition_over(const struct node *branch, bool *holds)
{
    const struct node *choice = branch->parent;
    const unsigned condition = choice->kind == NODE_IF;
    *holds = node_position(branch) == condition + 1;
    return (choice->kind == NODE_IF || choice->kind == NODE_CHOICE) && node_position(branch) > condition
               ? choice->children[condition]
               : NULL;
}

/* The initialiser of a local that a node names, if it keeps that value; else NULL. */
static const struct node *first_value(struct project *project, const struct node *name)
{
    const struct symbol *local = name->kind == NODE_NAME ? node_variable(name) : NULL;
    bool is_kept = local && local->kind == SYMBOL_LOCAL && local->type->kind != TYPE_ARRAY && local->definition &&
                   local->definition->count && variable_is_fixed(project, name->unit, local) &&
                   !node_within(name, local->definition);
    return is_kept ? local->definition->children[0] : NULL;
}

/* A flag stands for the test that it was given. */
static const struct node *test_behind(struct project *project, const struct node *condition)
{
    const struct node *test = first_value(project, node_bare(condition));
    return node_unparen(test && !node_variable(test) ? test : condition);
}

static bool is_written_only_before(struct project *project, const struct symbol *variable, const struct node *test)
{
    const struct writes *writes = writes_of(project, test->unit, variable);
    FOR_EACH (const struct write *, write, writes->all)
        if (write->kind > WRITE_UPDATE || write->at->expansion.source != test->expansion.source ||
            write->at->expansion.end > test->expansion.begin)
            return false;
    return surely(writes->is_complete);
}

/* Whether an expression keeps the value that a test saw. A loop that comes back to a write comes to the test again. */
static bool is_steady(struct project *project, const struct node *subject, const struct node *test)
{
    FOR_EACH_NODE (node, subject) {
        bool is_id = node->kind == NODE_CALL && node->symbol && node->symbol->is_system &&
                     g_str_has_prefix(node->symbol->name, "get_");
        bool reads = node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE;
        if ((reads && !node_address_of(node_user(node))) || (node->kind == NODE_CALL && !is_id))
            return false;
        if (node->kind == NODE_NAME && node_variable(node) && !is_written_only_before(project, node->symbol, test))
            return false;
    }
    return true;
}

/* Whether an operand has every low bit that the subject has, as `(size_t)a | (size_t)b` has those of both. */
static bool has_bits_of(const struct node *operand, const struct node *subject)
{
    const bool is_address = subject->type->kind != TYPE_INTEGER;
    operand = is_address ? node_bare(operand) : node_unparen(operand);
    if (operand->kind == NODE_BINARY && operand->op == OP_BIT_OR)
        return has_bits_of(node_child(operand, 0), subject) || has_bits_of(node_child(operand, 1), subject);
    return nodes_alike(operand, subject);
}

/* One operand of a sum that is an address, and the bytes that it counts; 0 for the pointer that the sum starts from. */
struct term {
    const struct node *node;
    int64_t stride;
};

enum { MOST_TERMS = 16 };

struct sum {
    struct term terms[MOST_TERMS];
    unsigned count, steps;
};

static bool is_address(const struct node *node)
{
    return node->type->kind == TYPE_POINTER || node->type->kind == TYPE_ARRAY;
}

/* Looks through casts that keep the low bits, and through locals that keep their first value. False if it gives up. */
static bool add_terms(struct project *project, struct sum *sum, const struct node *node, int64_t stride)
{
    node = node_unparen(node);
    if (!node->type || !(is_address(node) || (node->type->kind == TYPE_INTEGER && node->type->size > 1)) ||
        sum->count == MOST_TERMS || ++sum->steps > MOST_TERMS * MOST_TERMS)
        return false;
    const struct node *value = node->kind == NODE_CAST ? node_child(node, 0) : first_value(project, node);
    if (value && value->type && (is_address(value) || value->type->kind == TYPE_INTEGER))
        return add_terms(project, sum, value, stride);
    if (node->kind != NODE_BINARY || node->op != OP_ADD) {
        sum->terms[sum->count++] = (struct term){node, is_address(node) ? 0 : stride};
        return !is_address(node) || stride == 1;
    }
    const int64_t size = is_address(node) ? node->type->element->size : 1;
    for (unsigned i = 0; i < node->count; i++)
        if (!size ||
            !add_terms(project, sum, node->children[i], is_address(node->children[i]) ? stride : stride * size))
            return false;
    return true;
}

static bool take_term(struct project *project, struct sum *sum, struct term wanted)
{
    for (unsigned i = 0; i < sum->count; i++) {
        const struct term own = sum->terms[i];
        if (own.stride == wanted.stride && nodes_alike(own.node, wanted.node) &&
            is_steady(project, own.node, own.node) && is_steady(project, own.node, wanted.node)) {
            sum->terms[i] = sum->terms[--sum->count];
            return true;
        }
    }
    return false;
}

/* What the distance from a tested address to a pointer is a multiple of, if the pointer only adds terms to it. */
static uint32_t distance_multiple(struct project *project, const struct node *tested, const struct node *pointer)
{
    struct sum part = {0}, whole = {0};
    if (!add_terms(project, &part, tested, 1) || !add_terms(project, &whole, pointer, 1))
        return 1;
    for (unsigned i = 0; i < part.count; i++)
        if (!take_term(project, &whole, part.terms[i]))
            return 1;
    uint32_t least = FULLY_ALIGNED;
    for (unsigned i = 0; i < whole.count && least > 1; i++) {
        const struct term rest = whole.terms[i];
        uint32_t next =
            rest.stride ? multiple_of_product(multiple_of_constant(rest.stride), multiple_of(project, NULL, rest.node))
                        : 1;
        least = MIN(least, next);
    }
    return least;
}

/* What `subject` is a multiple of when a condition holds, or does not. */
static uint32_t implied_multiple(struct project *project, const struct node *condition, bool holds,
                                 const struct node *subject)
{
    const struct node *test = test_behind(project, condition), *left = node_child(test, 0),
                      *right = node_child(test, 1);
    if (test->op == OP_NOT)
        return implied_multiple(project, left, !holds, subject);
    if (test->kind != NODE_BINARY)
        return 1;
    if (test->op == (holds ? OP_AND : OP_OR)) {
        uint32_t first = implied_multiple(project, left, holds, subject);
        uint32_t second = implied_multiple(project, right, holds, subject);
        return MAX(first, second);
    }
    if ((test->op == OP_EQUAL || test->op == OP_NOT_EQUAL) && node_is_null(right))
        return implied_multiple(project, left, holds == (test->op == OP_NOT_EQUAL), subject);
    if (holds || !right->has_value || (test->op != OP_REMAINDER && test->op != OP_BIT_AND))
        return 1;
    const uint32_t tested = multiple_of_constant(test->op == OP_REMAINDER ? right->value : ~right->value);
    if (has_bits_of(left, subject) && is_steady(project, subject, test))
        return tested;
    const uint32_t distance = tested > 1 && is_address(subject) ? distance_multiple(project, left, subject) : 1;
    return MIN(tested, distance);
}

uint32_t guarded_multiple(struct project *project, const struct node *node)
{
    uint32_t most = 1;
    for (const struct node *branch = node; branch->parent; branch = branch->parent) {
        bool holds;
        const struct node *condition = condition_over(branch, &holds);
        uint32_t implied = condition ? implied_multiple(project, condition, holds, node) : 1;
        most = MAX(most, implied);
    }
    return most;
}
