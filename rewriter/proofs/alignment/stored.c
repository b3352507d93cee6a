/* Multiples of variables: the least over all that is ever stored in one, in any order.
 *
 * A variable that feeds itself, as in `at += 64`, is first assumed to be fully aligned; the assumption is lowered
 * until it holds. Whatever may be written in a way that is not understood is unproven. */
#include "facts/link/link.h"
#include "proofs/alignment/access.h"
#include "proofs/alignment/proof.h"
#include "proofs/alignment/trust.h"

#include <string.h>

enum {
    CALLERS_STEPS = 50,        /* what a search for callers counts as */
    MOST_FILLING_STEPS = 2000, /* ends the pursuit of a variable through recursive calls */
};

struct assumption {
    const struct symbol *variable;
    const struct frame *frame;
    bool is_of_size;
    uint32_t multiple;
    struct assumption *outer;
};

static uint32_t least_of(uint32_t known, uint32_t next)
{
    return known ? MIN(known, next) : next;
}

/* The largest lvalue that is part of a variable's value: an element of the array, or a field of the region. */
static const struct node *widen(const struct node *reference)
{
    for (const struct node *user; (user = reference->parent) != NULL; reference = user) {
        const struct type *type = type_referent(reference->type);
        bool is_element = user->kind == NODE_INDEX && node_position(reference) == 0 && type->kind == TYPE_ARRAY;
        if (user->kind != NODE_PAREN && !is_element && !(user->kind == NODE_MEMBER && is_region(type)))
            break;
    }
    return reference;
}

/* Whether an lvalue is the field of a region that the proof is not about. */
static bool is_other_field(const struct proof *proof, const struct node *lvalue)
{
    lvalue = node_unparen(lvalue);
    return lvalue->kind == NODE_MEMBER && lvalue->symbol && is_region(lvalue->symbol->owner) &&
           is_region_size(lvalue->symbol) != proof->wants_size;
}

/* What is left in a variable that may be written, judging by the call that it is lent to; 0 if that only reads. */
static uint32_t prove_lent(const struct node *lvalue)
{
    const struct node *address = lvalue->parent->op == OP_ADDRESS ? lvalue->parent : lvalue;
    const struct node *call = node_user(address);
    if (!node_is(call, NODE_CALL))
        return unproven(lvalue->type);
    if (node_within(address, call_argument(call, ROLE_REGION)) || node_within(address, call_argument(call, ROLE_VALUE)))
        return 0;
    if (asks_base_alignment(call) && node_within(address, call_argument(call, ROLE_RESULT)))
        return BASE_ALIGNMENT_BITS;
    bool clears = call->symbol && strcmp(call->symbol->name, "memset") == 0 && node_is_null(call_argument_at(call, 1));
    return clears ? 0 : unproven(lvalue->type);
}

static uint32_t prove_written(struct proof *proof, const struct frame *frame, const struct node *lvalue, uint32_t old);

/* What a function stores through one mention of its pointer or reference parameter. */
static uint32_t prove_through(struct proof *proof, const struct frame *frame, const struct node *mention, uint32_t old)
{
    const struct node *user = mention->parent;
    bool is_reference = mention->symbol->type->kind == TYPE_REFERENCE;
    if (!is_reference && user->kind != NODE_MEMBER && user->op != OP_DEREFERENCE)
        return 1;
    const struct node *lvalue = widen(is_reference ? mention : user);
    return node_may_be_written(lvalue) && !is_other_field(proof, lvalue) ? prove_written(proof, frame, lvalue, old) : 0;
}

/* What a function of the project stores in a variable that is lent to it, as in fill_region(&region, origin, size). */
static uint32_t prove_filled(struct proof *proof, const struct frame *frame, const struct node *argument, uint32_t old)
{
    struct node *call = argument->parent;
    const GPtrArray *callees = link_callees(proof->project, call);
    struct node *callee = callees && callees->len == 1 ? callees->pdata[0] : NULL;
    unsigned index = node_position(argument) - 1 - call_has_receiver(call);
    const struct node *parameter = callee && index < function_parameter_count(callee) ? callee->children[index] : NULL;
    if (!parameter || !parameter->symbol || !parameter_is_seen(parameter) || ++proof->steps > MOST_FILLING_STEPS)
        return 1;
    struct frame inside = {callee, call, (struct frame *)frame};
    uint32_t least = 0;
    FOR_EACH (const struct node *, mention, link_references(proof->project, callee->unit, parameter->symbol)) {
        uint32_t stored = prove_through(proof, &inside, mention, old);
        least = stored ? least_of(least, stored) : least;
    }
    return least;
}

/* What an lvalue that may be written is left with, given what it held; 0 if it is not changed. */
static uint32_t prove_written(struct proof *proof, const struct frame *frame, const struct node *lvalue, uint32_t old)
{
    const struct node *user = lvalue->parent, *argument = user->op == OP_ADDRESS ? user : lvalue;
    if (user->kind == NODE_ASSIGN && node_position(lvalue) == 0)
        return prove_operation(proof, frame, user, old);
    if (node_is_step(user))
        return lvalue->type->element ? multiple_of_constant(MAX(lvalue->type->element->size, 1)) : 1;
    const struct symbol *callee = node_is(argument->parent, NODE_CALL) ? argument->parent->symbol : NULL;
    if (callee && is_region(lvalue->type) && strcmp(callee->name, "operator=") == 0)
        return prove_expression(proof, frame, call_argument_at(user, 1));
    bool is_plain = is_region(lvalue->type) || type_referent(lvalue->type)->kind == TYPE_INTEGER;
    if (callee && !callee->is_system && is_plain && lvalue->unit->language != LANGUAGE_OPENCL)
        return prove_filled(proof, frame, argument, old);
    return prove_lent(lvalue);
}

/* The nodes of one kind that name a symbol of a kernel, which the link analysis does not index. */
static GPtrArray *mentions(const struct node *root, const struct symbol *symbol, enum node_kind kind, GPtrArray *found)
{
    FOR_EACH_NODE (node, root)
        if (node->symbol == symbol && node->kind == kind)
            g_ptr_array_add(found, node);
    return found;
}

static uint32_t prove_argument(struct proof *proof, const struct frame *frame, const struct node *call,
                               const struct symbol *parameter)
{
    bool has_receiver = call_has_receiver(call);
    return prove_expression(proof, frame, call_argument_at(call, parameter->index + has_receiver));
}

static uint32_t prove_set_by_host(struct proof *proof, const struct node *declaration)
{
    uint32_t least = 0;
    FOR_EACH (const struct kernel *, kernel, proof->project->kernels) {
        if (!list_has(kernel->definitions, declaration->parent))
            continue;
        FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters) {
            if (!list_has(parameter->declarations, declaration))
                continue;
            /* An offset counts as the alignment of its buffer, not as an index. */
            if (parameter->kind == PARAMETER_OFFSET)
                return FULLY_ALIGNED;
            FOR_EACH (const struct binding *, binding, bindings_of(proof->project, parameter))
                if (least != 1)
                    least = least_of(least, binding->is_exact ? prove_binding(proof, binding) : 1);
        }
    }
    return least ? least : 1;
}

static uint32_t prove_passed(struct proof *proof, const struct frame *frame, const struct symbol *parameter)
{
    const struct node *function = node_function(parameter->definition);
    if (!function)
        return unproven(parameter->type);
    if (frame && frame->call)
        return frame->call->symbol && frame->call->symbol->name == function->symbol->name
                   ? prove_argument(proof, frame->caller, frame->call, parameter)
                   : unproven(parameter->type);

    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    uint32_t least = 0;
    if (function->unit->language == LANGUAGE_OPENCL) {
        FOR_EACH (const struct node *, root, function->unit->roots)
            mentions(root, function->symbol, NODE_CALL, calls);
        least = function->symbol->is_kernel ? prove_set_by_host(proof, parameter->definition) : 0;
    } else if (all_callers_are_seen(proof->project, function)) {
        FOR_EACH (struct node *, call, link_callers(proof->project, function))
            g_ptr_array_add(calls, call);
    }
    proof->steps += calls->len + CALLERS_STEPS;
    FOR_EACH (const struct node *, call, calls)
        if (least != 1)
            least = least_of(least, prove_argument(proof, NULL, call, parameter));
    return least ? least : unproven(parameter->type);
}

static uint32_t prove_initial(struct proof *proof, const struct frame *frame, const struct node *definition)
{
    if (node_is(definition->parent, NODE_FOR_RANGE))
        return prove_expression(proof, frame, node_child(definition->parent, 1));
    if (definition->count)
        return prove_expression(proof, frame, definition->children[0]);
    return definition->symbol->kind == SYMBOL_GLOBAL ? FULLY_ALIGNED : 0;
}

/* What a variable holds before any assignment; 0 if nothing. */
static uint32_t prove_start(struct proof *proof, const struct frame *frame, const struct node *reference)
{
    const struct symbol *variable = reference->symbol;
    if (variable->kind == SYMBOL_PARAMETER)
        return prove_passed(proof, frame, variable);
    if (variable->kind == SYMBOL_FIELD)
        return 0;
    if (variable->kind == SYMBOL_LOCAL || reference->unit->language == LANGUAGE_OPENCL)
        return variable->definition ? prove_initial(proof, frame, variable->definition) : unproven(variable->type);
    uint32_t least = 0;
    FOR_EACH (const struct node *, definition, link_definitions(proof->project, reference->unit, variable))
        least = least_of(least, prove_initial(proof, NULL, definition));
    return least ? least : unproven(variable->type);
}

static uint32_t prove_all_writes(struct proof *proof, const struct node *reference, const GPtrArray *writes,
                                 const struct assumption *assumed)
{
    uint32_t least = prove_start(proof, assumed->frame, reference);
    FOR_EACH (const struct node *, mention, writes) {
        if (least == 1)
            break;
        bool is_home = assumed->frame && node_function(mention) == assumed->frame->function;
        const struct frame *frame = is_home ? assumed->frame : NULL;
        uint32_t stored = mention->kind == NODE_ENTRY ? prove_expression(proof, frame, node_child(mention, 0))
                                                      : prove_written(proof, frame, widen(mention), assumed->multiple);
        least = stored ? least_of(least, stored) : least;
    }
    return least ? least : unproven(reference->symbol->type);
}

static uint32_t prove_at_any_time(struct proof *proof, const struct frame *frame, const struct node *reference,
                                  const GPtrArray *writes)
{
    for (struct assumption *open = proof->assumptions; open; open = open->outer)
        if (open->variable == reference->symbol && open->frame == frame && open->is_of_size == proof->wants_size)
            return open->multiple;

    struct assumption assumed = {reference->symbol, frame, proof->wants_size, FULLY_ALIGNED, proof->assumptions};
    proof->assumptions = &assumed;
    while (assumed.multiple > 1) {
        uint32_t found = prove_all_writes(proof, reference, writes, &assumed);
        if (found >= assumed.multiple)
            break;
        assumed.multiple = found;
    }
    proof->assumptions = assumed.outer;
    return assumed.multiple;
}

/* The one write inside a statement; NULL if there is none. Several count as `statement` itself. */
static const struct node *write_within(const struct node *statement, const GPtrArray *writes)
{
    const struct node *found = NULL;
    FOR_EACH (const struct node *, write, writes)
        if (node_within(write, statement))
            found = found ? statement : write;
    return found;
}

/* The n of `if (x % n) x = ...;`, after which x is a multiple of n unless it is assigned. */
static const struct node *guarding_unit(const struct node *statement, const struct node *assignment)
{
    const struct node *test = node_unparen(node_child(statement, 1)), *body = node_child(statement, 2);
    if (statement->kind != NODE_IF || (body != assignment && !(body->count == 1 && body == assignment->parent)))
        return NULL;
    if (test->op == OP_NOT_EQUAL && node_is_null(node_child(test, 1)))
        test = node_unparen(node_child(test, 0));
    bool guards = test->kind == NODE_BINARY && test->op == OP_REMAINDER &&
                  nodes_alike(node_child(test, 0), node_child(assignment, 0));
    return guards && (body == assignment || body->kind == NODE_BLOCK) ? node_child(test, 1) : NULL;
}

static uint32_t prove_left_by(struct proof *proof, const struct frame *frame, const struct node *statement,
                              const struct node *write)
{
    const struct node *assignment = write == statement ? NULL : widen(write)->parent;
    if (!assignment || assignment->kind != NODE_ASSIGN)
        return 1;
    const struct node *unit = guarding_unit(statement, assignment);
    if (assignment != statement && !unit)
        return 1;
    uint32_t assigned = prove_expression(proof, frame, assignment);
    uint32_t skipped = unit ? prove_expression(proof, frame, unit) : FULLY_ALIGNED;
    return MIN(assigned, skipped);
}

static bool is_only_assigned(const struct node *reference, const GPtrArray *writes)
{
    FOR_EACH (const struct node *, write, writes) {
        const struct node *user = widen(write)->parent;
        if (node_function(write) != node_function(reference) || !(user->kind == NODE_ASSIGN || node_is_step(user)))
            return false;
    }
    return type_referent(reference->type)->kind != TYPE_ARRAY && reference->symbol->type->kind != TYPE_REFERENCE;
}

/* Whether control may enter the statements after `first`, up to and including `last`, by a jump. */
static bool has_label_between(const struct node *first, const struct node *last)
{
    for (unsigned i = node_position(first) + 1; i <= node_position(last); i++)
        FOR_EACH_NODE (node, last->parent->children[i])
            if (node->kind == NODE_LABEL || (node->kind == NODE_CASE && node_is(last->parent->parent, NODE_SWITCH)))
                return true;
    return false;
}

/* What the last assignment before a mention left, where straight code leads from one to the other:
 * `origin &= ~63` proves something of the lines below it, whatever the variable held before. */
static uint32_t prove_latest(struct proof *proof, const struct frame *frame, const struct node *reference,
                             const GPtrArray *writes)
{
    if (reference->symbol->kind >= SYMBOL_GLOBAL || !writes->len || !is_only_assigned(reference, writes))
        return 1;
    for (const struct node *at = node_statement(reference); at; at = node_statement(at->parent)) {
        const struct node *own = at->kind == NODE_BLOCK ? NULL : write_within(at, writes);
        if (own && (own == at || widen(own)->parent != at))
            return 1;
        for (unsigned i = at->parent->kind == NODE_BLOCK ? node_position(at) : 0; i-- > 0;) {
            const struct node *earlier = at->parent->children[i], *write = write_within(earlier, writes);
            proof->steps++;
            if (write)
                return has_label_between(earlier, at) ? 1 : prove_left_by(proof, frame, earlier, write);
        }
    }
    return 1;
}

/* The mentions that may write a variable; NULL if there may be others. */
static const GPtrArray *writes_of(struct proof *proof, const struct node *reference)
{
    struct project *project = proof->project;
    const struct symbol *variable = reference->symbol;
    GPtrArray *writes = NULL;
    if (g_hash_table_lookup_extended(project->alignment->writes, variable, NULL, (void **)&writes))
        return writes;
    if (all_writes_are_seen(project, reference)) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        const GPtrArray *all = reference->unit->language == LANGUAGE_OPENCL
                                   ? mentions(node_function(variable->definition), variable, NODE_NAME, own)
                                   : link_references(project, reference->unit, variable);
        writes = arena_list(project->arena);
        FOR_EACH (struct node *, mention, all)
            if (mention->kind == NODE_ENTRY || (node_may_be_written(widen(mention)) && prove_lent(widen(mention))))
                g_ptr_array_add(writes, mention);
    }
    g_hash_table_insert(project->alignment->writes, (void *)variable, writes);
    return writes;
}

uint32_t prove_stored(struct proof *proof, const struct frame *frame, const struct node *reference)
{
    const struct symbol *variable = reference->symbol;
    const GPtrArray *all = variable && variable->kind <= SYMBOL_FIELD ? writes_of(proof, reference) : NULL;
    if (!all)
        return unproven(reference->type);
    g_autoptr(GPtrArray) writes = g_ptr_array_new();
    FOR_EACH (struct node *, write, all)
        if (write->kind == NODE_ENTRY || !is_other_field(proof, widen(write)))
            g_ptr_array_add(writes, write);
    if (!frame || variable->kind >= SYMBOL_GLOBAL || frame->function != node_function(variable->definition))
        frame = NULL;

    uint32_t latest = prove_latest(proof, frame, reference, writes);
    uint32_t always = prove_at_any_time(proof, frame, reference, writes);
    return MAX(latest, always);
}
