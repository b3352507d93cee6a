/* Joins a call's arguments and result to the functions that it may run. */
#include "analysis/flow/builder.h"
#include "analysis/link/link.h"

#include <string.h>

struct cell *call_receiver(struct flow *flow, struct occurrence call)
{
    struct occurrence receiver = beside(call, call_argument_at(call.node, 0));
    if (!receiver.node)
        return NULL;
    return type_referent(receiver.node->type)->kind == TYPE_POINTER ? evaluate(flow, receiver) : locate(flow, receiver);
}

/* Gives the frame that the call enters, or NULL if the two are joined already. */
static struct activation *enter(struct flow *flow, struct node *function, struct occurrence call)
{
    GPtrArray *callees = table_list(flow->arena, activation_of(call.frame)->callees, call.node);
    FOR_EACH (const struct frame *, callee, callees)
        if (callee->function == function)
            return NULL;
    struct activation *callee = activation_of(frame_for_call(flow, function, call));
    struct occurrence *caller = ARENA_NEW(flow->arena, struct occurrence);
    *caller = call;
    g_ptr_array_add(callees, callee);
    g_ptr_array_add(callee->callers, caller);
    return callee;
}

static struct cell *parameter_cell(struct flow *flow, struct activation *callee, const struct node *parameter)
{
    return parameter->symbol ? symbol_cell(flow, &callee->frame, parameter->unit, parameter->symbol) : NULL;
}

void call_function(struct flow *flow, struct node *function, struct occurrence call, unsigned first, struct cell *self,
                   struct cell *result)
{
    struct activation *callee = enter(flow, function, call);
    if (!callee)
        return;
    for (unsigned i = first; i < call_argument_count(call.node); i++) {
        struct occurrence argument = beside(call, call_argument_at(call.node, i));
        const struct node *parameter =
            i - first < function_parameter_count(function) ? function->children[i - first] : NULL;
        struct cell *target = parameter ? parameter_cell(flow, callee, parameter) : callee->extra_arguments;
        if (target)
            add_copy(flow, evaluate_as(flow, argument, parameter ? parameter->symbol->type : NULL), target, argument);
    }
    add_copy(flow, self, callee->self, call);
    add_copy(flow, callee->result, result, call);
}

static bool is_standard(const struct node *call)
{
    const char *name = call->symbol ? call->symbol->qualified : "";
    return g_str_has_prefix(name, "std::") || g_str_has_prefix(name, "__gnu_cxx::");
}

/* Unseen code may pass a callback any of the other arguments, or anything that they point at. */
static void call_back(struct flow *flow, struct node *function, struct edge edge)
{
    struct activation *callee = enter(flow, function, edge.at);
    for (unsigned i = 0; callee && i < function_parameter_count(function); i++) {
        const struct node *parameter = function->children[i];
        struct cell *target = parameter_cell(flow, callee, parameter);
        if (!target)
            continue;
        bool is_reference = parameter->symbol->type->kind == TYPE_REFERENCE;
        add_copy(flow, is_reference ? heap_block(flow, edge.at, edge.other) : edge.other, target, edge.at);
        if (!is_standard(edge.at.node) && handle_kinds(parameter->symbol->type))
            add_copy(flow, flow->unknown, target, edge.at);
    }
    if (!callee)
        return;
    if (!is_standard(edge.at.node))
        add_exit(flow, (struct escape){ESCAPE_PUBLIC, {function, &callee->frame}, NULL}, callee->result, NULL);
    /* What it returns may be stored where the arguments point, as by std::transform, or be the call's result. */
    add_store(flow, callee->result, edge.other, edge.at);
    add_copy(flow, callee->result, edge.other, edge.at);
}

/* A pointer that holds a function of the API makes its calls known ones. */
static void call_api(struct flow *flow, const struct node *name, struct edge edge)
{
    const struct known_call *known = known_call_named(name->symbol->qualified);
    if (edge.kind == EDGE_CALLBACK)
        return;
    if (edge.first || strlen(known->roles) != call_argument_count(edge.at.node)) {
        add_copy(flow, model_foreign_call(flow, edge.at), edge.other, edge.at);
        return;
    }
    link_add_known_call(flow->project, edge.at.node, known);
    add_copy(flow, model_opencl_call(flow, edge.at, known), edge.other, edge.at);
}

/* A std::function that holds a kernel functor. */
static void call_functor(struct flow *flow, struct edge edge)
{
    const struct known_call *known = known_call_named("cl::KernelFunctor::operator()");
    link_add_known_call(flow->project, edge.at.node, known);
    add_copy(flow, model_opencl_call(flow, edge.at, known), edge.other, edge.at);
}

void call_value(struct flow *flow, const struct value *callee, struct edge edge)
{
    if (callee->kind == VALUE_FUNCTION && callee->origin->kind != NODE_FUNCTION)
        call_api(flow, callee->origin, edge);
    else if (callee->kind == VALUE_FUNCTION && edge.kind == EDGE_CALLBACK)
        call_back(flow, callee->origin, edge);
    else if (callee->kind == VALUE_FUNCTION)
        call_function(flow, callee->origin, edge.at, edge.first, NULL, edge.other);
    else if (callee->kind == VALUE_KERNEL && edge.kind == EDGE_CALL && edge.first)
        call_functor(flow, edge);
    else if (callee->kind == VALUE_UNKNOWN && edge.kind == EDGE_CALL)
        add_copy(flow, model_foreign_call(flow, edge.at), edge.other, edge.at);
}

static bool may_be_function(const struct node *argument)
{
    const struct type *type = type_referent(argument->type);
    return node_is(node_bare(argument), NODE_LAMBDA) || type->kind == TYPE_FUNCTION ||
           (type->kind == TYPE_POINTER && type->element && type->element->kind == TYPE_FUNCTION) ||
           (type->kind == TYPE_RECORD &&
            (strcmp(type->name, "std::function") == 0 || (!type->is_system && strchr(type->name, '('))));
}

static struct cell *all_arguments(struct flow *flow, struct occurrence call, bool with_pointees)
{
    struct cell *all = cell_new(flow, NULL);
    for (unsigned i = 0; i < call_argument_count(call.node); i++) {
        struct cell *value = evaluate(flow, beside(call, call_argument_at(call.node, i)));
        add_copy(flow, value, all, call);
        add_copy(flow, with_pointees ? cell_load(flow, value, call, NULL) : NULL, all, call);
    }
    return all;
}

struct cell *offer_callbacks(struct flow *flow, struct occurrence call)
{
    struct cell *passed = NULL;
    for (unsigned i = 0; i < call_argument_count(call.node); i++) {
        struct occurrence function = beside(call, call_argument_at(call.node, i));
        if (!function.node->type || !may_be_function(function.node))
            continue;
        passed = passed ? passed : all_arguments(flow, call, is_standard(call.node));
        add_edge(flow, evaluate(flow, function), (struct edge){EDGE_CALLBACK, passed, call, 0});
    }
    return passed;
}

/* A base class's or delegated constructor builds the object that the running constructor is building. */
static void pass_to_self(struct flow *flow, struct occurrence call, struct cell *built)
{
    const struct node *block = call.node->parent;
    if (node_is(block, NODE_BLOCK) && node_is(block->parent, NODE_FUNCTION) && block->parent->symbol->is_constructor)
        add_store(flow, built, activation_of(call.frame)->self, call);
}

/* The copy and assignment that the compiler writes have no body, and fields need no copying. */
static bool is_implicit_member(const struct symbol *function)
{
    return function->is_method && function->owner && !function->owner->is_system &&
           (function->is_constructor || function->is_destructor || strcmp(function->name, "operator=") == 0);
}

static struct cell *model_bodiless(struct flow *flow, struct occurrence call)
{
    bool copies_own_kind = is_implicit_member(call.node->symbol);
    for (unsigned i = 0; copies_own_kind && i < call_argument_count(call.node); i++)
        copies_own_kind =
            !type_is_memory(call_argument_at(call.node, i)->type) || type_is_memory(call.node->symbol->owner);
    if (call_is_binding(call.node) || copies_own_kind || call_is_twin(call.node))
        return model_binding_call(flow, call);
    if (is_standard(call.node))
        return model_standard_call(flow, call);
    return model_foreign_call(flow, call);
}

static struct cell *join_call(struct flow *flow, struct occurrence call)
{
    const struct known_call *known = call_known(call.node);
    if (known && !call_is_resolved(call.node))
        return model_opencl_call(flow, call, known);
    const struct symbol *symbol = call.node->symbol;
    const GPtrArray *callees = link_callees(flow->project, call.node);
    if (symbol && symbol->kind == SYMBOL_FUNCTION && callees->len == 0)
        return model_bodiless(flow, call);

    struct cell *result = cell_new(flow, NULL), *self = NULL;
    if (callees->len == 0)
        add_edge(flow, evaluate(flow, beside(call, node_child(call.node, 0))),
                 (struct edge){EDGE_CALL, result, call, 0});
    else if (symbol && symbol->is_method)
        self = symbol->is_constructor ? cell_address(flow, result) : call_receiver(flow, call);
    FOR_EACH (struct node *, function, callees)
        call_function(flow, function, call, call_has_receiver(call.node), self, result);
    return result;
}

struct cell *call_result(struct flow *flow, struct occurrence call)
{
    GHashTable *returns = activation_of(call.frame)->returns;
    void *result;
    if (!g_hash_table_lookup_extended(returns, call.node, NULL, &result)) {
        g_hash_table_insert(returns, call.node, NULL);
        result = join_call(flow, call);
        g_hash_table_insert(returns, call.node, result);
        if (call.node->symbol && call.node->symbol->is_constructor)
            pass_to_self(flow, call, result);
    }
    return result;
}
