/* Sees a binding from the calls of the wrappers around it, to find where its kernel and index are known. */
#include "direct/setter.h"

#include "direct/expression.h"
#include "facts/control/control.h"
#include "model/token.h"

struct pairing *pass_pairing(struct pass *pass)
{
    static const char key;
    if (!g_hash_table_contains(pass->shared, &key))
        g_hash_table_insert(pass->shared, (void *)&key, pairing_new(pass->project));
    return g_hash_table_lookup(pass->shared, &key);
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

/* Whether calling it once more does nothing but set one more argument. */
static bool only_sets(struct pass *pass, const struct setter *inner)
{
    FOR_EACH_NODE (node, inner->frame->function) {
        const struct node *target =
            node->kind == NODE_ASSIGN || node_is_step(node) ? node->children[0] : assignment_target(node);
        const struct symbol *variable = node_variable(target);
        if ((target && (!variable || variable->kind != SYMBOL_LOCAL)) ||
            (node != inner->call && (call_known(node) || pairing_sets(pass_pairing(pass), node))))
            return false;
    }
    return true;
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
    return is_known_to_caller(kernel, inner->frame->call) ? kernel : expression_passed(project, inner->frame, kernel);
}

bool setter_lift(struct pass *pass, struct setter *setter)
{
    struct project *project = pass->project;
    const struct setter inner = *setter;
    const struct frame *frame = inner.frame;
    if (!frame || !frame->call || pairing_launches(pass_pairing(pass), frame->call) ||
        !control_always_follows(control_of(project, frame->function), NULL, inner.call))
        return false;

    struct node *pointer = inner.takes_address ? expression_passed(project, frame, inner.value) : NULL;
    *setter = (struct setter){.binding = inner.binding,
                              .call = frame->call,
                              .frame = frame->caller,
                              .depth = inner.depth + 1,
                              .kernel = kernel_outside(project, &inner),
                              .index = expression_passed(project, frame, inner.index),
                              .size = expression_passed(project, frame, inner.size),
                              .value = pointer ? pointer : expression_passed(project, frame, setter_buffer(&inner)),
                              .takes_address = pointer != NULL,
                              .success = success_of_wrapper(&inner)};
    bool passes_bytes = pointer && setter->size && node_bare(inner.value)->type->element &&
                        node_bare(inner.value)->type->element->kind == TYPE_VOID;
    setter->is_generic = inner.is_generic && setter->index && setter->value && only_sets(pass, &inner) &&
                         (passes_bytes || (!pointer && deduces_size(&inner)));
    return true;
}

int setter_slot(const struct plan *plan, const struct binding *binding, const char **why)
{
    int slot = -1;
    *why = NULL;
    FOR_EACH (struct kernel_parameter *, parameter, binding->parameters) {
        const struct offset *offset = plan_offset(plan, parameter);
        if (parameter->kernel->has_conditional_parameters)
            *why = "the kernel's parameters depend on an #if";
        else if (!offset || (slot >= 0 && offset->slot != slot))
            *why = "the call serves kernels whose offsets are not in one place";
        else
            slot = offset->slot;
    }
    if (binding->index < 0)
        *why = "the argument's index is not known here";
    else if (binding->unseen || (slot < 0 && !*why))
        *why = "the kernel is not known here";
    else if (binding->may_be_binary)
        *why = "the kernel may come from a binary that has no offsets";
    return *why ? -1 : slot;
}

static bool written_alike(const struct node *a, const struct node *b)
{
    return a == b || (span_equal(a->expansion, b->expansion) && span_equal(a->name, b->name) &&
                      span_equal(a->spelling, b->spelling));
}

/* A variadic template sets several arguments with one written call, so the values must be written alike too. */
static bool shares_calls(struct pass *pass, const struct setter *setter, const struct binding *other)
{
    if (!written_alike(setter->binding->call, other->call) ||
        !written_alike(setter->binding->argument, other->argument))
        return false;
    struct setter mine = setter_of(setter->binding), theirs = setter_of(other);
    while (mine.depth < setter->depth)
        if (!setter_lift(pass, &mine) || !setter_lift(pass, &theirs) || !written_alike(mine.call, theirs.call))
            return false;
    return !mine.value || !theirs.value || written_alike(mine.value, theirs.value);
}

GPtrArray *setter_companions(struct pass *pass, const struct setter *setter)
{
    GPtrArray *companions = arena_list(pass->arena);
    FOR_EACH (struct binding *, other, pass->project->bindings)
        if (shares_calls(pass, setter, other) && node_is_evaluated(pairing_place(pass_pairing(pass), other)))
            g_ptr_array_add(companions, other);
    return companions;
}
