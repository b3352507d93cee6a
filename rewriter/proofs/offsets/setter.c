/* Sees a binding from the calls of the wrappers around it, to find where its kernel and index are known. */
#include "proofs/offsets/setter.h"

#include "edit/spelling.h"
#include "facts/calls/calls.h"
#include "facts/control/control.h"
#include "facts/link/link.h"
#include "facts/status/quiet.h"
#include "facts/status/status.h"
#include "facts/writes/writes.h"
#include "model/handle.h"
#include "proofs/offsets/pairing.h"

struct node *handle_passed(struct project *project, const struct frame *frame, const struct node *node)
{
    const struct symbol *parameter = node ? node_variable(handle_inside(node)) : NULL;
    bool is_fixed =
        parameter && parameter->kind == SYMBOL_PARAMETER && variable_is_fixed(project, node->unit, parameter);
    return is_fixed && frame && frame->call && node_function(parameter->definition) == frame->function
               ? frame_argument(project, frame, parameter->definition).node
               : NULL;
}

struct setter setter_of(const struct binding *binding)
{
    struct node *call = binding->call;
    bool is_status = call_known(call) && call->symbol && call->symbol->is_system;
    return (struct setter){.binding = binding,
                           .call = call,
                           .frame = binding->frame,
                           .kernel = call_argument(call, ROLE_KERNEL),
                           .index = call_argument(call, ROLE_INDEX),
                           .size = call_argument(call, ROLE_SIZE),
                           .value = binding->argument,
                           .takes_address = binding->argument == call_argument(call, ROLE_VALUE),
                           .is_generic = call_kind(call) == CALL_SET_ARGUMENT,
                           .success = is_status || !call->symbol ? SUCCESS_ZERO : SUCCESS_UNKNOWN};
}

struct node *setter_buffer(const struct setter *setter)
{
    return setter->takes_address ? node_address_of(setter->value) : setter->value;
}

struct span setter_text(const struct setter *setter)
{
    return expression_is_written(setter->call) ? setter->call->spelling : setter->call->expansion;
}

/* Whether a node is the call's result, or a variable that is given it. */
static bool is_result_of(const struct node *node, const struct node *call)
{
    const struct node *user = node_user(call);
    const struct symbol *holder = node_is(user, NODE_VARIABLE) ? user->symbol
                                  : node_is(user, NODE_ASSIGN) ? node_variable(user->children[0])
                                                               : NULL;
    return node_bare(node) == call || (holder && node_variable(node) == holder);
}

static bool returns_early_on_success(const struct setter *inner)
{
    FOR_EACH_NODE (node, inner->frame->function) {
        const struct node *test = node->kind == NODE_IF ? node_bare(node->children[1]) : NULL;
        if (!test || !statement_leaves(node->children[2]))
            continue;
        bool true_for_zero = test->op == OP_NOT || (test->op == OP_EQUAL && node_is_null(test->children[1]));
        bool is_test = true_for_zero || test->op == OP_NOT_EQUAL;
        if (is_result_of(is_test ? test->children[0] : test, inner->call) &&
            true_for_zero == (inner->success == SUCCESS_ZERO))
            return true;
    }
    return false;
}

/* What a wrapper returns when all went well is what it returns last. */
static enum success success_of_wrapper(const struct setter *inner)
{
    const struct node *body = function_body(inner->frame->function), *last = node_child(body, body->count - 1);
    const struct node *value = node_is(last, NODE_RETURN) ? node_bare(node_child(last, 0)) : NULL;
    if (!value)
        return SUCCESS_UNKNOWN;
    if (value->has_value && (value->value == 0 || value->value == 1) && !returns_early_on_success(inner))
        return value->value ? SUCCESS_NONZERO : SUCCESS_ZERO;
    if (is_result_of(value, inner->call))
        return inner->success;
    bool compares = (value->op == OP_EQUAL || value->op == OP_NOT_EQUAL) && node_is_null(value->children[1]);
    if (inner->success == SUCCESS_UNKNOWN || (!compares && value->op != OP_NOT) ||
        !is_result_of(value->children[0], inner->call))
        return SUCCESS_UNKNOWN;
    return (value->op == OP_NOT_EQUAL) == (inner->success == SUCCESS_ZERO) ? SUCCESS_ZERO : SUCCESS_NONZERO;
}

static bool holds_result(const struct node *expression, const struct node *call)
{
    FOR_EACH_NODE (part, expression)
        if (is_result_of(part, call))
            return true;
    return false;
}

/* Whether a node is a branch that depends on the call's status, other than the one that success takes. */
static bool is_on_failure(struct project *project, const struct node *node, const struct node *call)
{
    const struct node *choice = node->parent;
    unsigned test = choice->kind == NODE_IF;
    bool outcome;
    if ((choice->kind != NODE_IF && choice->kind != NODE_CHOICE) || node_position(node) <= test ||
        node_within(call, node) || !holds_result(choice->children[test], call))
        return false;
    return !outcome_on_success(project, choice->children[test], &outcome) ||
           outcome != (node_position(node) == test + 1);
}

/* Whether a node that holds the call may skip it, or run it again. */
static bool is_conditional(const struct node *node, const struct node *call)
{
    bool is_shortcut = node->kind == NODE_CHOICE || node->op == OP_AND || node->op == OP_OR;
    if (node->kind == NODE_DO)
        return !node_is_null(node->children[1]);
    if (node->kind == NODE_IF || node->kind == NODE_SWITCH || is_shortcut)
        return !node_within(call, node->children[node->kind == NODE_IF]) &&
               !(node->kind == NODE_SWITCH && node_is_null(node->children[0]));
    return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_FOR_RANGE;
}

/* As the end of a variadic template's recursion. */
static bool does_nothing(struct project *project, const struct node *call)
{
    FOR_EACH (const struct node *, callee, link_callees(project, call))
        if (function_body(callee)->count)
            return false;
    return link_callees(project, call)->len > 0;
}

static void note_node(struct project *project, const struct node *node, const struct node *call,
                      struct surroundings *around)
{
    const struct node *target =
        node->kind == NODE_ASSIGN || node_is_step(node) ? node->children[0] : assignment_target(node);
    const struct symbol *variable = node_variable(target);
    bool is_call = node->kind == NODE_CALL && !node->has_value && !expression_is_accessor(node) && !target &&
                   !does_nothing(project, node);
    around->checks |= node->kind == NODE_IF || node->kind == NODE_CHOICE;
    if (node_within(call, node)) {
        around->acts |= is_conditional(node, call);
        around->checks |= is_call || (target && (!variable || variable->kind != SYMBOL_LOCAL));
    } else if (is_call && node_may_set(project, node)) {
        around->stores = true;
    } else if (is_call) {
        around->acts |= !holds_result(node, call) || call_known(node);
        around->checks = true;
    } else if (target) {
        bool is_own = variable && variable->kind == SYMBOL_LOCAL && variable->definition &&
                      (span_contains(call->expansion, variable->definition->expansion) ||
                       !span_equal(node->expansion, call->expansion));
        around->stores |= !is_own && !is_result_of(node_child(node, 1), call);
        around->checks |= !is_own;
    } else {
        around->acts |= node->kind == NODE_UNKNOWN || node->kind == NODE_NEW || node->kind == NODE_DELETE;
    }
}

/* Of the nodes under a root that lie in a span. What only a failure runs, such as a message, does not count. */
static void survey(struct project *project, const struct node *root, struct span span, const struct node *call,
                   struct surroundings *around)
{
    bool is_whole = span_contains(span, root->expansion);
    for (const struct node *node = root, *next; node; node = next) {
        bool is_inside = span_contains(span, node->expansion);
        bool is_aside = node == call || node->kind == NODE_SIZEOF ||
                        (node != root && is_on_failure(project, node, call)) ||
                        (!is_inside && !node_within(call, node));
        next = is_aside ? node_after(node, root) : node_next(node, root);
        if (is_inside && !is_aside)
            note_node(project, node, call, around);
    }
    FOR_EACH_NODE (node, is_whole ? root : NULL)
        around->acts |= node != call && node_may_launch(project, node);
}

struct surroundings macros_around(struct project *project, const struct node *call)
{
    struct surroundings around = {0};
    struct statement statement = statement_of(call);
    if (call->place == PLACE_FILE)
        return around;
    around.acts = !statement.first;
    for (unsigned position = statement.first ? node_position(statement.first) : 1;
         statement.first && position <= node_position(statement.last); position++)
        survey(project, statement.first->parent->children[position], call->expansion, call, &around);
    return around;
}

static bool mentions_buffer_type(struct span span)
{
    return !span.source || span_has_word(span, "cl_mem") || span_has_word(span, "Buffer") ||
           span_has_word(span, "Memory");
}

/* Whether the wrapper is a template over the type of the value, and takes the size from that. */
static bool deduces_size(const struct setter *inner)
{
    const struct symbol *value = node_variable(handle_inside(setter_buffer(inner)));
    return inner->frame->function->symbol->is_instance && value && value->definition &&
           !mentions_buffer_type(value->definition->spelling) &&
           node_bare(setter_buffer(inner)) == handle_inside(setter_buffer(inner)) &&
           (!inner->size ||
            (node_is(node_bare(inner->size), NODE_SIZEOF) && !mentions_buffer_type(inner->size->spelling)));
}

/* Whether a wrapper's caller knows the kernel by the same words: a global, a captured variable or a member. */
static bool is_known_to_caller(const struct node *kernel, const struct node *call)
{
    const struct symbol *variable = node_variable(kernel);
    if (node_is(kernel, NODE_MEMBER))
        return node_is(node_child(kernel, 0), NODE_THIS) && call_has_receiver(call) &&
               node_is(call_argument_at(call, 0), NODE_THIS) && !variable_is_hidden_at(kernel->symbol, call);
    if (!variable || !variable->definition || variable_is_hidden_at(variable, call))
        return false;
    if (variable->definition->parent)
        return node_within(call, variable_scope(variable)) && node_function(call) != node_function(kernel);
    return call->unit == kernel->unit &&
           (kernel->expansion.source != call->expansion.source || kernel->expansion.begin < call->expansion.begin);
}

static struct node *kernel_outside(struct project *project, const struct setter *inner)
{
    struct node *kernel = handle_inside(inner->kernel);
    return is_known_to_caller(kernel, inner->frame->call) ? kernel : handle_passed(project, inner->frame, kernel);
}

bool setter_lift(struct project *project, struct setter *setter)
{
    const struct setter inner = *setter;
    const struct frame *frame = inner.frame;
    if (!frame || !frame->call || frame->function->has_unseen ||
        !control_always_follows(control_of(project, frame->function), NULL, inner.call))
        return false;
    struct surroundings around = {0};
    const struct node *body = function_body(frame->function);
    survey(project, body, frame->function->expansion, inner.call, &around);
    if (around.acts || !expression_is_pure(inner.kernel))
        return false;

    struct node *pointer = inner.takes_address ? handle_passed(project, frame, inner.value) : NULL;
    *setter = (struct setter){.binding = inner.binding,
                              .call = frame->call,
                              .frame = frame->caller,
                              .depth = inner.depth + 1,
                              .kernel = kernel_outside(project, &inner),
                              .index = handle_passed(project, frame, inner.index),
                              .size = handle_passed(project, frame, inner.size),
                              .value = pointer ? pointer : handle_passed(project, frame, setter_buffer(&inner)),
                              .takes_address = pointer != NULL,
                              .checks = inner.checks || around.checks,
                              .success = success_of_wrapper(&inner)};
    bool passes_bytes = pointer && setter->size && node_bare(inner.value)->type->element &&
                        node_bare(inner.value)->type->element->kind == TYPE_VOID;
    setter->is_generic = inner.is_generic && setter->index && setter->value && !around.stores &&
                         is_quiet_on_success(project, body, body, inner.call, inner.success == SUCCESS_NONZERO) &&
                         (passes_bytes || (!pointer && deduces_size(&inner)));
    return true;
}

static bool written_alike(const struct node *a, const struct node *b)
{
    return a == b || (span_equal(a->expansion, b->expansion) && span_equal(a->name, b->name) &&
                      span_equal(a->spelling, b->spelling));
}

/* A variadic template sets several arguments with one written call, so the values must be written alike too. */
static bool shares_calls(struct project *project, const struct setter *setter, const struct binding *other)
{
    if (!written_alike(setter->binding->call, other->call) ||
        !written_alike(setter->binding->argument, other->argument))
        return false;
    struct setter mine = setter_of(setter->binding), theirs = setter_of(other);
    while (mine.depth < setter->depth)
        if (!setter_lift(project, &mine) || !setter_lift(project, &theirs) || !written_alike(mine.call, theirs.call))
            return false;
    return !mine.value || !theirs.value || written_alike(mine.value, theirs.value);
}

/* The bindings by the place of each call on their way. */
static GHashTable *bindings_by_place(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){.question = &question});
    if (*slot)
        return *slot;
    GHashTable *table = *slot = span_table(project->arena);
    FOR_EACH (struct binding *, binding, project->bindings) {
        if (!node_is_evaluated(binding_place(project, binding)))
            continue;
        g_ptr_array_add(table_list(project->arena, table, &binding->call->expansion), binding);
        for (const struct frame *frame = binding->frame; frame && frame->call; frame = frame->caller)
            g_ptr_array_add(table_list(project->arena, table, &frame->call->expansion), binding);
    }
    return table;
}

GPtrArray *setter_companions(struct project *project, const struct setter *setter)
{
    GPtrArray *companions = arena_list(project->arena);
    FOR_EACH (struct binding *, other, g_hash_table_lookup(bindings_by_place(project), &setter->call->expansion))
        if (shares_calls(project, setter, other))
            g_ptr_array_add(companions, other);
    return companions;
}
