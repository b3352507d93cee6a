/* Multiples of variables: the least over all that is ever stored in one, or over what may reach one mention of it.
 *
 * A variable that feeds itself, as in `at += 64`, is first assumed to be fully aligned; the assumption is lowered
 * until it holds. Whatever may be written in a way that is not understood is unproven. */
#include "facts/calls/calls.h"
#include "facts/control/control.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
#include "kernels/own_offsets.h"
#include "model/directive.h"
#include "proofs/alignment/proof.h"

#include <string.h>

/* About all that a variable holds, or what one mention of it does. */
struct assumption {
    const void *subject;
    const struct frame *frame;
    bool is_of_size;
    uint32_t multiple;
    struct assumption *outer;
};

/* Either may be 0, for nothing yet. */
static uint32_t least_of(uint32_t known, uint32_t next)
{
    return known && next ? MIN(known, next) : known | next;
}

/* Whether an lvalue is the field of a region that the proof is not about. */
static bool is_other_field(const struct proof *proof, const struct node *lvalue)
{
    lvalue = node_unparen(lvalue);
    return lvalue->kind == NODE_MEMBER && lvalue->symbol && is_region(lvalue->symbol->owner) &&
           is_region_size(lvalue->symbol) != proof->wants_size;
}

static uint32_t prove_written(struct proof *proof, const struct frame *frame, const struct write *write, uint32_t old);

/* What a function stores through its pointer or reference parameter; 0 if nothing. */
static uint32_t prove_through(struct proof *proof, const struct frame *frame, const struct node *parameter,
                              uint32_t old)
{
    uint32_t least = 0;
    if (parameter->type->kind == TYPE_REFERENCE) {
        FOR_EACH (const struct write *, write, writes_of(proof->project, parameter->unit, parameter->symbol)->all)
            least = least_of(least, prove_written(proof, frame, write, old));
        return least;
    }
    FOR_EACH (const struct node *, mention, link_references(proof->project, parameter->unit, parameter->symbol)) {
        if (mention->parent->kind != NODE_MEMBER && mention->parent->op != OP_DEREFERENCE)
            return 1;
        const struct node *lvalue = node_selection(mention->parent), *user = lvalue->parent;
        if (node_may_be_written(lvalue) && !is_other_field(proof, lvalue))
            least = least_of(least, user->kind == NODE_ASSIGN ? prove_operation(proof, frame, user, old) : 1);
    }
    return least;
}

/* What a call leaves in a variable that is lent to it, as in fill_region(&region, origin, size); 0 if it only reads. */
static uint32_t prove_lent(struct proof *proof, const struct frame *frame, const struct write *write, uint32_t old)
{
    struct node *call = write->at;
    if (node_within(write->target, call_argument(call, ROLE_REGION)) ||
        node_within(write->target, call_argument(call, ROLE_VALUE)))
        return 0;
    if (asks_base_alignment(call) && node_within(write->target, call_argument(call, ROLE_RESULT)))
        return BASE_ALIGNMENT_BITS;
    if (call->symbol && call->symbol->is_system && strcmp(call->symbol->name, "memset") == 0 &&
        node_is_null(call_argument_at(call, 1)))
        return FULLY_ALIGNED;
    const GPtrArray *callees = link_callees(proof->project, call);
    bool is_plain = is_region(write->target->type) || type_referent(write->target->type)->kind == TYPE_INTEGER;
    if (!callees || !callees->len || !is_plain)
        return unproven(write->target->type);
    uint32_t least = 0;
    proof->depth++;
    FOR_EACH (struct node *, callee, callees) {
        const struct node *parameter = call_parameter_for(call, callee, write->target);
        /* Through a pointer to another type, a store may leave any bits. */
        bool is_followed = parameter && parameter->symbol && parameter->type->element &&
                           parameter->type->element->size == type_referent(write->target->type)->size &&
                           proof_spends(proof, 1);
        struct frame inside = {callee, call, (struct frame *)frame};
        least = least_of(least, is_followed ? prove_through(proof, &inside, parameter, old) : 1);
    }
    proof->depth--;
    return least;
}

/* What a write leaves, given what was there; 0 if it changes nothing that the proof is about. */
static uint32_t prove_written(struct proof *proof, const struct frame *frame, const struct write *write, uint32_t old)
{
    const struct type *element = write->target->type->element;
    if (write->kind != WRITE_UNSEEN && is_other_field(proof, write->target))
        return 0;
    if (frame && node_function(write->mention) != frame->function)
        frame = NULL;
    switch (write->kind) {
    case WRITE_ASSIGN:
        return prove_expression(proof, frame, write->value);
    case WRITE_UPDATE:
        return write->value ? prove_operation(proof, frame, write->at, old)
                            : MIN(old, multiple_of_constant(element ? MAX(element->size, 1) : 1));
    case WRITE_LENT:
        return prove_lent(proof, frame, write, old);
    default:
        return unproven(write->target->type);
    }
}

/* Only a setting that names parameters speaks of scalars. */
static uint32_t declared_multiple(const struct settings *settings, const struct kernel_parameter *scalar)
{
    uint32_t most = 1;
    FOR_EACH (const struct parameter_setting *, setting, settings->alignments)
        if (setting->names_parameter && parameter_setting_names(setting, scalar->kernel->name, scalar->name))
            most = MAX(most, setting->alignment);
    return most;
}

uint32_t prove_scalar(struct proof *proof, const struct kernel_parameter *parameter)
{
    uint32_t least = 0;
    FOR_EACH (const struct binding *, binding, bindings_of(proof->project, parameter))
        if (least != 1)
            least = least_of(least, binding->is_exact ? prove_binding(proof, binding) : 1);
    return MAX(least, declared_multiple(proof->project->settings, parameter));
}

/* The kernels' parameters (struct kernel_parameter) that a NODE_VARIABLE declares. */
static const GPtrArray *parameters_declared_by(struct project *project, const struct node *declaration)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION});
    if (!*memo) {
        *memo = arena_table(project->arena);
        FOR_EACH (const struct kernel *, kernel, project->kernels)
            FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters)
                FOR_EACH (const struct node *, each, parameter->declarations)
                    g_ptr_array_add(table_list(project->arena, *memo, each), parameter);
    }
    return g_hash_table_lookup(*memo, declaration);
}

/* An offset counts as the alignment of its buffer, not as an index. */
static uint32_t prove_set_by_host(struct proof *proof, const struct node *declaration)
{
    uint32_t least = 0;
    FOR_EACH (const struct kernel_parameter *, parameter, parameters_declared_by(proof->project, declaration)) {
        bool is_offset = parameter->kind == PARAMETER_OFFSET || is_own_offset(proof->project->settings, parameter);
        least = least_of(least, is_offset || proof->trusts_inputs ? FULLY_ALIGNED : prove_scalar(proof, parameter));
    }
    return MAX(least, 1);
}

static uint32_t prove_passed(struct proof *proof, const struct frame *frame, const struct node *parameter)
{
    const struct node *function = parameter ? parameter->parent : NULL;
    if (!function || function->kind != NODE_FUNCTION)
        return 1;
    if (frame && frame->call) {
        const struct node *argument = call_argument_for(frame->call, parameter);
        return argument ? prove_expression(proof, frame->caller, argument) : unproven(parameter->type);
    }
    if (function->unit->language != LANGUAGE_OPENCL && !surely(callers_are_seen(proof->project, function)))
        return unproven(parameter->type);
    uint32_t least = function->symbol->is_kernel ? prove_set_by_host(proof, parameter) : 0;
    FOR_EACH (const struct node *, call, link_callers(proof->project, function))
        if (least != 1)
            least = least_of(least, prove_expression(proof, NULL, call_argument_for(call, parameter)));
    return least ? least : unproven(parameter->type);
}

/* Another build may have another definition, unless the mention stands under the same #if. */
static bool is_in_every_build(const struct node *definition, const struct node *reference)
{
    const struct branch *branch = branch_around(definition->expansion);
    return !branch || branch->is_guard || definition->unit->language == LANGUAGE_OPENCL ||
           span_contains(branch->code, reference->expansion);
}

static uint32_t prove_initial(struct proof *proof, const struct frame *frame, const struct node *definition,
                              const struct node *reference)
{
    if (!is_in_every_build(definition, reference))
        return unproven(definition->type);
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
        return prove_passed(proof, frame, variable->definition);
    if (variable->kind == SYMBOL_FIELD)
        return 0;
    if (variable->kind == SYMBOL_LOCAL || reference->unit->language == LANGUAGE_OPENCL)
        return variable->definition ? prove_initial(proof, frame, variable->definition, reference)
                                    : unproven(variable->type);
    uint32_t least = 0;
    FOR_EACH (const struct node *, definition, link_definitions(proof->project, reference->unit, variable))
        least = least_of(least, prove_initial(proof, NULL, definition, reference));
    return least ? least : unproven(variable->type);
}

static const struct assumption *assumption_about(const struct proof *proof, const void *subject,
                                                 const struct frame *frame)
{
    for (const struct assumption *open = proof->assumptions; open; open = open->outer)
        if (open->subject == subject && open->frame == frame && open->is_of_size == proof->wants_size)
            return open;
    return NULL;
}

static uint32_t prove_at_any_time(struct proof *proof, const struct frame *frame, const struct node *reference,
                                  const GPtrArray *writes)
{
    const struct assumption *open = assumption_about(proof, reference->symbol, frame);
    if (open)
        return open->multiple;
    struct assumption assumed = {reference->symbol, frame, proof->wants_size, FULLY_ALIGNED, proof->assumptions};
    const bool was_hopeful = proof->is_hopeful;
    proof->assumptions = &assumed;
    proof->is_hopeful = true;
    while (assumed.multiple > 1) {
        uint32_t found = prove_start(proof, frame, reference);
        FOR_EACH (const struct write *, write, writes)
            if (found != 1)
                found = least_of(found, prove_written(proof, frame, write, assumed.multiple));
        found = found ? found : unproven(reference->symbol->type);
        if (found >= assumed.multiple)
            break;
        assumed.multiple = found;
    }
    proof->assumptions = assumed.outer;
    proof->is_hopeful = was_hopeful;
    return assumed.multiple;
}

/* An answer that rests on no frame and no assumption is a question of its own, and is kept. */
static uint32_t recall_at_any_time(struct proof *proof, const struct frame *frame, const struct node *reference,
                                   const GPtrArray *writes)
{
    static const char QUESTION;
    if (frame || proof->is_hopeful)
        return prove_at_any_time(proof, frame, reference, writes);
    const int64_t kind = proof->wants_size + 2 * proof->trusts_inputs + 4 * proof->wants_device;
    void **memo = project_memo(
        proof->project, (struct memo_key){&QUESTION, reference->symbol, branch_around(reference->expansion), kind});
    struct proof own = *proof;
    own.assumptions = NULL;
    own.steps = own.depth = 0;
    if (!*memo)
        *memo = GUINT_TO_POINTER(prove_at_any_time(&own, NULL, reference, writes));
    return GPOINTER_TO_UINT(*memo);
}

/* The test of `if (x % n) x = ...;`, after which x is a multiple of n unless it is assigned. */
static const struct node *rounding_test(const struct write *write)
{
    const struct node *body = write->at;
    if (node_is(body->parent, NODE_BLOCK) && body->parent->count == 1)
        body = body->parent;
    if (!node_is(body->parent, NODE_IF) || node_position(body) != 2)
        return NULL;
    const struct node *test = node_unparen(node_child(body->parent, 1));
    if (test->op == OP_NOT_EQUAL && node_is_null(node_child(test, 1)))
        test = node_unparen(node_child(test, 0));
    return test->kind == NODE_BINARY && test->op == OP_REMAINDER && nodes_alike(node_child(test, 0), write->target)
               ? test
               : NULL;
}

/* Such a test that every path to a mention passes. */
static const struct node *rounding_before(struct project *project, const struct node *reference,
                                          const GPtrArray *writes)
{
    FOR_EACH (const struct write *, write, writes) {
        const struct node *test = rounding_test(write);
        if (test && !node_within(reference, node_statement(test)) &&
            control_dominates(control_of(project, node_function(reference)), test, reference))
            return test;
    }
    return NULL;
}

/* What the last assignments before a mention left: `origin &= ~63` proves something of the lines below it, whatever
 * the variable held before. */
static uint32_t prove_reaching(struct proof *proof, const struct frame *frame, const struct node *reference)
{
    const struct reaching *reaching = value_reaching(proof->project, reference);
    if (!surely(reaching->is_known) || assumption_about(proof, reference, frame))
        return 1;
    struct assumption assumed = {reference, frame, proof->wants_size, 1, proof->assumptions};
    proof->assumptions = &assumed;
    const struct control *control = control_of(proof->project, node_function(reference));
    const struct node *test = rounding_before(proof->project, reference, reaching->writes);
    uint32_t least = test                  ? prove_expression(proof, frame, node_child(test, 1))
                     : reaching->has_start ? prove_start(proof, frame, reference)
                                           : 0;
    FOR_EACH (const struct write *, write, reaching->writes)
        if (least != 1 && (!test || control_dominates(control, test, write->at)))
            least = least_of(least, write->at->kind == NODE_ASSIGN ? prove_expression(proof, frame, write->at) : 1);
    proof->assumptions = assumed.outer;
    return MAX(least, 1);
}

uint32_t prove_stored(struct proof *proof, const struct frame *frame, const struct node *reference)
{
    const struct symbol *variable = reference->symbol;
    if (!variable || variable->kind > SYMBOL_FIELD || reference->is_unsettled)
        return unproven(reference->type);
    const struct writes *writes = writes_of(proof->project, reference->unit, variable);
    if (!frame || variable->kind >= SYMBOL_GLOBAL || frame->function != node_function(variable->definition))
        frame = NULL;
    uint32_t always = surely(writes->is_complete) ? recall_at_any_time(proof, frame, reference, writes->all)
                                                  : unproven(reference->type);
    bool is_whole = variable->type->kind == TYPE_INTEGER || variable->type->kind == TYPE_POINTER;
    uint32_t latest =
        is_whole && writes->all->len && always < FULLY_ALIGNED ? prove_reaching(proof, frame, reference) : 1;
    return MAX(latest, always);
}
