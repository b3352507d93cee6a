/* Functions that are handed to code with no body here, which may pass them any of the other arguments, or anything
 * that those point at. */
#include "facts/flow/builder.h"

#include <string.h>

static struct cell *call_operators(struct flow *flow, const struct type *type, struct occurrence at)
{
    struct cell *all = NULL;
    if (!type || type->kind != TYPE_RECORD)
        return NULL;
    FOR_EACH (struct node *, method,
              g_hash_table_lookup(flow->operators, type_is_closure(type) ? (const void *)type : type->name))
        if (lists_meet(method->unit->programs, at.node->unit->programs))
            all = cell_join(flow, all, function_cell(flow, method), at);
    FOR_EACH (const struct type *, base, type->bases)
        all = cell_join(flow, all, call_operators(flow, base, at), at);
    /* A template may derive from the lambdas that it is given, and no base shows that. */
    FOR_EACH (const struct type *, argument, type->is_system ? NULL : type->arguments)
        if (type_is_closure(argument))
            all = cell_join(flow, all, call_operators(flow, argument, at), at);
    return all;
}

static bool is_data(const struct type *type)
{
    const struct type *element = type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ? type->element : NULL;
    return type->kind == TYPE_INTEGER || g_str_has_prefix(type->name, "std::basic_string") ||
           (element && strcmp(element->name, "char") == 0);
}

/* A container holds its size and keys in one cell with its elements, so those are marked as data. */
static struct cell *evaluate_argument(struct flow *flow, struct occurrence at, bool with_pointees)
{
    const struct type *type = type_referent(at.node->type);
    struct cell *value = cell_join(flow, evaluate(flow, at), call_operators(flow, type, at), at);
    if (with_pointees && is_pointer_like(type))
        value = cell_join(flow, value, cell_load(flow, value, at, NULL), at);
    if (!value || !type || !is_data(type))
        return value;
    struct cell *data = cell_new(flow, NULL);
    add_channel(flow, value, (struct channel){CHANNEL_DATA, 0, data, at});
    return data;
}

static bool names_method(const struct node *argument)
{
    const struct node *name = node_address_of(argument);
    return name && name->symbol && name->symbol->is_method;
}

static bool may_be_function(struct flow *flow, struct occurrence argument)
{
    const struct type *type = type_referent(argument.node->type);
    if (!type)
        return false;
    return node_is(node_bare(argument.node), NODE_LAMBDA) || type->kind == TYPE_FUNCTION ||
           (type->kind == TYPE_POINTER && type->element && type->element->kind == TYPE_FUNCTION) ||
           type_is_closure(type) || type_is_class(type, "std::function") || type_is_class(type, "std::_Bind") ||
           names_method(argument.node) || call_operators(flow, type, argument);
}

struct cell *all_arguments(struct flow *flow, struct occurrence call, unsigned first, bool with_pointees)
{
    struct cell *all = cell_new(flow, NULL);
    for (unsigned i = first; i < call_argument_count(call.node); i++) {
        struct occurrence argument = beside(call, call_argument_at(call.node, i));
        add_copy(flow, evaluate_argument(flow, argument, with_pointees), all, argument);
    }
    return all;
}

struct cell *offer_callbacks(struct flow *flow, struct occurrence call)
{
    struct cell *passed = NULL;
    bool is_standard = call_is_standard(call.node);
    for (unsigned i = 0; i < call_argument_count(call.node); i++) {
        struct occurrence function = beside(call, call_argument_at(call.node, i));
        if (!may_be_function(flow, function))
            continue;
        passed = passed ? passed : all_arguments(flow, call, is_standard && call_has_receiver(call.node), is_standard);
        add_channel(flow, evaluate_argument(flow, function, false),
                    (struct channel){CHANNEL_CALLBACK, 0, passed, call});
    }
    return passed;
}

void call_back(struct flow *flow, struct node *function, struct channel channel)
{
    struct frame_state *callee = call_enter(flow, function, channel.at);
    if (!callee)
        return;
    bool is_standard = call_is_standard(channel.at.node);
    add_copy(flow, flow->unknown, callee->self, channel.at);
    struct cell *places = cell_filter(flow, channel.other, KIND_BIT(VALUE_ADDRESS), channel.at);
    for (unsigned i = 0; i < function_parameter_count(function); i++) {
        const struct node *parameter = function->children[i];
        struct cell *target = parameter_cell(flow, callee, parameter);
        const struct type *type = target ? parameter->symbol->type : NULL;
        bool is_reference = type && type->kind == TYPE_REFERENCE;
        add_copy(flow, is_reference ? heap_block(flow, channel.at, channel.other) : channel.other, target, channel.at);
        /* It may be bound to an element of a range, and be written to. */
        if (is_reference && !type->element->is_const && handle_kinds(type->element))
            add_copy(flow, places, target, channel.at);
        /* Which holder it is given is not followed. */
        if ((!is_standard && handle_kinds(type)) || (type && type_is_holder(flow, type->element)))
            add_copy(flow, flow->unknown, target, channel.at);
    }
    if (!is_standard)
        add_exit(flow, (struct escape){ESCAPE_PUBLIC, {function, &callee->frame}, NULL}, callee->result, NULL);
    /* What it returns may be stored where the arguments point, as by std::transform, or be the call's result. */
    add_store(flow, callee->result, places, channel.at);
    add_copy(flow, callee->result, channel.other, channel.at);
}

/* The result of std::bind points at all that its function gets and gives. */
void call_bound(struct flow *flow, const struct referent *bound, struct channel channel)
{
    add_copy(flow,
             channel.kind == CHANNEL_CALLBACK ? channel.other : all_arguments(flow, channel.at, channel.first, false),
             bound->contents, channel.at);
    add_copy(flow, bound->contents, channel.other, channel.at);
}
