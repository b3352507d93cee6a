/* Multiples of expressions. Each rule holds modulo 2^n, so overflow does not disturb it. */
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "model/token.h"
#include "proofs/alignment/aliases.h"
#include "proofs/alignment/guards.h"
#include "proofs/alignment/proof.h"
#include "proofs/alignment/variables.h"

#include <limits.h>
#include <string.h>

enum { MOST_STEPS = 10000, MOST_DEPTH = 200, STACK_DEPTH = 2000, SVM_ALIGNMENT = 128 };

uint32_t multiple_of_constant(int64_t value)
{
    uint64_t bits = (uint64_t)value | FULLY_ALIGNED;
    return (uint32_t)(bits & -bits);
}

uint32_t multiple_of_product(uint32_t left, uint32_t right)
{
    return (uint32_t)MIN((uint64_t)left * right, FULLY_ALIGNED);
}

static bool has_kind(const struct node *node, enum type_kind kind)
{
    return node && node->type && type_referent(node->type)->kind == kind;
}

static bool is_address(const struct node *node)
{
    return has_kind(node, TYPE_POINTER) || has_kind(node, TYPE_ARRAY);
}

uint32_t unproven(const struct type *type)
{
    return type && type_referent(type)->kind == TYPE_POINTER ? FULLY_ALIGNED : 1;
}

bool is_region(const struct type *type)
{
    return type_is_class(type, "_cl_buffer_region");
}

bool is_region_size(const struct symbol *field)
{
    return field && strcmp(field->name, "size") == 0;
}

bool asks_base_alignment(const struct node *call)
{
    if (call_kind(call) != CALL_QUERY_DEVICE)
        return false;
    const int64_t mem_base_addr_align = 0x1019;
    const struct node *query = call_argument(call, ROLE_QUERY);
    return query ? query->has_value && query->value == mem_base_addr_align
                 : span_has_word(call->spelling, "CL_DEVICE_MEM_BASE_ADDR_ALIGN");
}

static uint32_t prove_steps(struct proof *proof, const struct frame *frame, const struct node *pointer,
                            const struct node *count)
{
    const struct type *element = type_referent(pointer->type)->element;
    uint32_t size = element && element->size ? multiple_of_constant(element->size) : 1;
    return multiple_of_product(size, prove_expression(proof, frame, count));
}

/* x - x % n, x + n - x % n, x + (n - x % n) and x + (n - x % n) % n are all multiples of n. Gives that n. */
static const struct node *rounding_unit(const struct node *operation)
{
    const struct node *value = node_child(operation, 0), *rest = node_unparen(node_child(operation, 1));
    if (operation->op == OP_ADD) {
        const struct node *outer = rest->op == OP_REMAINDER ? node_child(rest, 1) : NULL;
        const struct node *gap = outer ? node_unparen(node_child(rest, 0)) : rest;
        if (gap->op != OP_SUBTRACT || (outer && !nodes_alike(outer, node_child(gap, 0))))
            return NULL;
        rest = node_unparen(node_child(gap, 1));
        if (!nodes_alike(node_child(gap, 0), node_child(rest, 1)))
            return NULL;
    }
    const struct node *sum = node_unparen(value);
    if (operation->op == OP_SUBTRACT && sum->op == OP_ADD && nodes_alike(node_child(sum, 1), node_child(rest, 1)) &&
        nodes_alike(node_child(sum, 0), node_child(rest, 0)))
        value = node_child(sum, 0);
    bool rounds = rest->kind == NODE_BINARY && rest->op == OP_REMAINDER && nodes_alike(value, node_child(rest, 0));
    return rounds && !node_has_effects(value) && !node_has_effects(node_child(operation, 1)) ? node_child(rest, 1)
                                                                                             : NULL;
}

static uint32_t prove_sum(struct proof *proof, const struct frame *frame, const struct node *sum, uint32_t left)
{
    const struct node *first = node_child(sum, 0), *second = node_child(sum, 1);
    if (is_address(first) && is_address(second))
        return 1;
    if (is_address(first) || is_address(second)) {
        uint32_t base = is_address(first) ? left : prove_expression(proof, frame, second);
        uint32_t steps =
            is_address(first) ? prove_steps(proof, frame, first, second) : prove_steps(proof, frame, second, first);
        return MIN(base, steps);
    }
    const struct node *unit = rounding_unit(sum);
    uint32_t right = prove_expression(proof, frame, second), rounded = unit ? prove_expression(proof, frame, unit) : 1;
    return MAX(rounded, MIN(left, right));
}

static uint32_t prove_quotient(uint32_t left, int64_t divisor)
{
    return divisor > 0 && left % divisor == 0 ? (uint32_t)(left / divisor) : 1;
}

static int64_t power_of_two(const struct node *exponent)
{
    const int64_t most = 32;
    return exponent->has_value && exponent->value >= 0 ? (int64_t)1 << MIN(exponent->value, most) : 0;
}

uint32_t prove_operation(struct proof *proof, const struct frame *frame, const struct node *operation, uint32_t left)
{
    const struct node *second = node_child(operation, 1);
    if (!second || has_kind(second, TYPE_FLOAT) || has_kind(node_child(operation, 0), TYPE_FLOAT))
        return 1;
    if (operation->op == OP_ADD || operation->op == OP_SUBTRACT)
        return prove_sum(proof, frame, operation, left);
    uint32_t right = prove_expression(proof, frame, second);
    switch (operation->op) {
    case OP_NONE:
    case OP_COMMA:
        return right;
    case OP_MULTIPLY:
        return multiple_of_product(left, right);
    case OP_SHIFT_LEFT:
        return power_of_two(second) && !proof->wants_device
                   ? multiple_of_product(left, multiple_of_constant(power_of_two(second)))
                   : left;
    case OP_DIVIDE:
        return prove_quotient(left, second->has_value ? second->value : 0);
    case OP_SHIFT_RIGHT:
        return prove_quotient(left, power_of_two(second));
    case OP_BIT_AND:
        return MAX(left, right);
    case OP_BIT_OR:
    case OP_BIT_XOR:
    case OP_REMAINDER:
        return MIN(left, right);
    default:
        return 1;
    }
}

/* ~(n - 1) is -n. The mask may have been given a name first. */
static uint32_t prove_complement(struct proof *proof, const struct frame *frame, const struct node *operand)
{
    operand = value_origin(proof->project, NULL, operand).node;
    const struct node *one = node_is(operand, NODE_BINARY) ? node_child(operand, 1) : NULL;
    if (!one || operand->op != OP_SUBTRACT || !one->has_value || one->value != 1)
        return 1;
    return prove_expression(proof, frame && node_function(operand) == frame->function ? frame : NULL,
                            node_child(operand, 0));
}

static uint32_t prove_address(struct proof *proof, const struct frame *frame, const struct node *address)
{
    const struct node *lvalue = node_address_of(address);
    if (node_is(lvalue, NODE_MEMBER) && lvalue->symbol && lvalue->symbol->owner) {
        const struct node *whole = node_child(lvalue, 0);
        uint32_t start = is_address(whole) ? prove_expression(proof, frame, whole) : 1;
        return MIN(start, field_alignment(lvalue->symbol));
    }
    if (!node_is(lvalue, NODE_INDEX) || !is_address(node_child(lvalue, 0)))
        return unproven(address->type);
    uint32_t base = prove_expression(proof, frame, node_child(lvalue, 0));
    uint32_t steps = prove_steps(proof, frame, node_child(lvalue, 0), node_child(lvalue, 1));
    return MIN(base, steps);
}

static uint32_t prove_unary(struct proof *proof, const struct frame *frame, const struct node *node)
{
    const struct node *operand = node_child(node, 0);
    if (node->op == OP_PLUS || node->op == OP_NEGATE || node_is_step(node))
        return prove_expression(proof, frame, operand);
    if (node->op == OP_COMPLEMENT)
        return prove_complement(proof, frame, operand);
    if (node->op == OP_ADDRESS)
        return prove_address(proof, frame, node);
    return unproven(node->type);
}

/* Of the children from `first` on, any of which may be the value. */
static uint32_t prove_any(struct proof *proof, const struct frame *frame, const struct node *node, unsigned first)
{
    uint32_t least = FULLY_ALIGNED;
    for (unsigned i = first; i < node->count && least > 1; i++) {
        uint32_t next = prove_expression(proof, frame, node->children[i]);
        least = MIN(least, next);
    }
    return least;
}

static uint32_t prove_list(struct proof *proof, const struct frame *frame, const struct node *list)
{
    if (!is_region(list->type))
        return prove_any(proof, frame, list, 0);
    for (unsigned i = 0; i < list->count; i++) {
        const struct node *entry = list->children[i];
        if (entry->kind != NODE_ENTRY || !entry->symbol)
            return 1;
        if (is_region_size(entry->symbol) == proof->wants_size)
            return prove_expression(proof, frame, node_child(entry, 0));
    }
    return FULLY_ALIGNED;
}

static uint32_t prove_result(struct proof *proof, const struct frame *caller, const struct node *call,
                             const struct node *function)
{
    struct frame frame = {(struct node *)function, (struct node *)call, (struct frame *)caller};
    uint32_t least = FULLY_ALIGNED;
    bool returns = false;
    if (call->unit->language != LANGUAGE_OPENCL && !surely(function_is_settled(function)))
        return unproven(call->type);
    FOR_EACH_NODE (node, function) {
        proof->steps++;
        if (node->kind != NODE_RETURN)
            continue;
        uint32_t next = prove_expression(proof, &frame, node_child(node, 0));
        least = MIN(least, next);
        returns = true;
    }
    return returns ? least : unproven(call->type);
}

static uint32_t prove_builtin(struct proof *proof, const struct frame *frame, const struct node *call)
{
    static const char *const SELECTORS[] = {"min", "max", "clamp", "std::min", "std::max", "std::clamp", NULL};
    const char *name = call->symbol->qualified;
    if (g_strv_contains(SELECTORS, name) && call_argument_count(call) <= 2U + g_str_has_suffix(name, "clamp"))
        return prove_any(proof, frame, call, 1);
    if (call->symbol->is_constructor && is_region(call->type))
        return prove_any(proof, frame, call, 1);
    if (strcmp(name, "mul24") != 0 && strcmp(name, "mad24") != 0)
        return unproven(call->type);
    uint32_t left = prove_expression(proof, frame, call_argument_at(call, 0));
    uint32_t product = multiple_of_product(left, prove_expression(proof, frame, call_argument_at(call, 1)));
    uint32_t addend = prove_any(proof, frame, call, 3);
    return MIN(product, addend);
}

static uint32_t prove_call(struct proof *proof, const struct frame *frame, const struct node *call)
{
    if (asks_base_alignment(call))
        return call_argument(call, ROLE_QUERY) ? 1 : BASE_ALIGNMENT_BITS;
    if (call_kind(call) == CALL_SVM_ALLOCATE)
        return SVM_ALIGNMENT;
    if (!call->symbol)
        return unproven(call->type);
    if (call->symbol->is_system)
        return prove_builtin(proof, frame, call);
    uint32_t least = 0;
    FOR_EACH (const struct node *, function, link_callees(proof->project, call)) {
        uint32_t next = prove_result(proof, frame, call, function);
        least = least ? MIN(least, next) : next;
    }
    return least ? least : unproven(call->type);
}

/* A region stands for one of its fields, and an array for all its elements. */
static uint32_t prove_part(struct proof *proof, const struct frame *frame, const struct node *part)
{
    const struct node *whole = node_child(part, 0);
    if (part->kind == NODE_INDEX)
        return has_kind(whole, TYPE_ARRAY) ? prove_expression(proof, frame, whole) : unproven(part->type);
    if (!part->symbol || !is_region(part->symbol->owner))
        return prove_stored(proof, frame, part);
    const bool wanted_size = proof->wants_size;
    proof->wants_size = is_region_size(part->symbol);
    uint32_t multiple = is_address(whole) ? 1 : prove_expression(proof, frame, whole);
    proof->wants_size = wanted_size;
    return multiple;
}

/* Of a `sizeof` that has no value: builds differ in its type, or a kernel was parsed with stand-ins. */
static uint32_t prove_size(struct proof *proof, const struct node *size)
{
    bool is_named = size->is_unsettled || size->unit->language == LANGUAGE_OPENCL;
    if (proof->trusts_inputs)
        return FULLY_ALIGNED;
    return is_named && !proof->wants_device ? multiple_of_rival_sizes(proof->project, size) : 1;
}

static uint32_t prove_by_kind(struct proof *proof, const struct frame *frame, const struct node *node)
{
    switch (node->kind) {
    case NODE_CAST:
        /* What is assumed of an unknown pointer must not prove a number, as the distance between two addresses. */
        if (is_address(node_child(node, 0)) && !is_address(node))
            return 1;
        return prove_expression(proof, frame, node_child(node, 0));
    case NODE_PAREN:
        return prove_expression(proof, frame, node_child(node, 0));
    case NODE_NAME:
        return prove_stored(proof, frame, node);
    case NODE_MEMBER:
    case NODE_INDEX:
        return prove_part(proof, frame, node);
    case NODE_UNARY:
        return prove_unary(proof, frame, node);
    case NODE_BINARY:
    case NODE_ASSIGN:
        return prove_operation(proof, frame, node, prove_expression(proof, frame, node_child(node, 0)));
    case NODE_CHOICE:
        return prove_any(proof, frame, node, 1);
    case NODE_LIST:
        return prove_list(proof, frame, node);
    case NODE_CALL:
        return prove_call(proof, frame, node);
    case NODE_SIZEOF:
        return prove_size(proof, node);
    default:
        return unproven(node->type);
    }
}

/* A number that a kernel reads from memory or from a struct, or that an unknown option gives it. */
static bool is_input(const struct node *node)
{
    return (node->symbol && node->symbol->kind == SYMBOL_ENUMERATOR) || node->kind == NODE_MEMBER ||
           node->kind == NODE_INDEX || node->kind == NODE_SWIZZLE || node->op == OP_DEREFERENCE;
}

bool proof_spends(struct proof *proof, unsigned steps)
{
    const struct settings *settings = proof->project->settings;
    return (proof->steps += steps) <= settings_budget(settings, MOST_STEPS) &&
           proof->depth <= MIN(settings_budget(settings, MOST_DEPTH), STACK_DEPTH);
}

/* Floats and bools do not keep an integer's low bits, and other records have no one value. */
static bool keeps_low_bits(const struct node *node)
{
    if (has_kind(node, TYPE_INTEGER))
        return type_referent(node->type)->size > 1;
    return is_address(node) || is_region(node->type);
}

uint32_t prove_expression(struct proof *proof, const struct frame *frame, const struct node *node)
{
    if (node && node->has_value)
        return proof->wants_device && node->value ? 1 : multiple_of_constant(node->value);
    if (!node || !keeps_low_bits(node))
        return 1;
    if (proof->trusts_inputs && is_input(node))
        return FULLY_ALIGNED;
    if (!proof_spends(proof, 1))
        return 1;
    proof->depth++;
    uint32_t multiple = prove_by_kind(proof, frame, node);
    proof->depth--;
    /* A test of an address proves no number, and weighing it starts proofs that may lead back here. */
    bool may_be_tested = node->unit->language == LANGUAGE_OPENCL && !is_address(node) &&
                         (node->kind == NODE_NAME || node->kind == NODE_CALL);
    uint32_t guarded = may_be_tested && multiple < FULLY_ALIGNED ? guarded_multiple(proof->project, node) : 1;
    return MAX(multiple, guarded);
}

/* The frame must be one of the flow analysis, not one that prove_result made. */
static uint32_t prove_pointee(struct proof *proof, const struct frame *frame, const struct node *pointer)
{
    struct occurrence source = value_origin(proof->project, frame, pointer);
    while (node_is(source.node, NODE_BINARY) && source.node->op == OP_ADD &&
           has_kind(node_child(source.node, 0), TYPE_ARRAY))
        source.node = node_child(source.node, 0);
    const struct node *target = has_kind(source.node, TYPE_ARRAY) ? source.node : node_address_of(source.node);
    return prove_expression(proof, source.frame, target);
}

uint32_t prove_binding(struct proof *proof, const struct binding *binding)
{
    return binding->argument == call_argument(binding->call, ROLE_VALUE)
               ? prove_pointee(proof, binding->frame, binding->argument)
               : prove_expression(proof, binding->frame, binding->argument);
}

uint32_t multiple_of(struct project *project, const struct frame *frame, const struct node *node)
{
    return prove_expression(&(struct proof){.project = project}, frame, node);
}

uint32_t multiple_assumed(struct project *project, const struct node *node)
{
    return prove_expression(&(struct proof){.project = project, .trusts_inputs = true}, NULL, node);
}

uint32_t multiple_of_scalar(struct project *project, const struct kernel_parameter *parameter)
{
    return prove_scalar(&(struct proof){.project = project}, parameter);
}

uint32_t multiple_behind(struct project *project, const struct frame *frame, const struct node *pointer)
{
    return prove_pointee(&(struct proof){.project = project}, frame, pointer);
}

bool is_device_aligned(struct project *project, const struct frame *frame, const struct node *region)
{
    return prove_pointee(&(struct proof){.project = project, .wants_device = true}, frame, region) >=
           BASE_ALIGNMENT_BITS / CHAR_BIT;
}

uint32_t multiple_of_binding(struct project *project, const struct binding *binding)
{
    return prove_binding(&(struct proof){.project = project}, binding);
}
