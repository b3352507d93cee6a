/* Joins a call's arguments and result to the functions that it may run. */
#include "facts/flow/builder.h"
#include "facts/link/link.h"

#include <string.h>

struct cell *call_receiver(struct flow *flow, struct occurrence call)
{
    struct occurrence receiver = beside(call, call_argument_at(call.node, 0));
    if (!receiver.node)
        return NULL;
    return type_referent(receiver.node->type)->kind == TYPE_POINTER ? evaluate(flow, receiver) : locate(flow, receiver);
}

struct frame_state *call_enter(struct flow *flow, struct node *function, struct occurrence call)
{
    GPtrArray *callees = table_list(flow->arena, state_of(call.frame)->callees, call.node);
    FOR_EACH (const struct frame *, callee, callees)
        if (callee->function == function)
            return NULL;
    struct frame_state *callee = state_of(frame_for_call(flow, function, call));
    struct occurrence *caller = ARENA_NEW(flow->arena, struct occurrence);
    *caller = call;
    g_ptr_array_add(callees, callee);
    g_ptr_array_add(callee->callers, caller);
    return callee;
}

struct cell *parameter_cell(struct flow *flow, struct frame_state *callee, const struct node *parameter)
{
    return parameter->symbol ? symbol_cell(flow, &callee->frame, parameter->unit, parameter->symbol) : NULL;
}

static void call_function(struct flow *flow, struct node *function, struct occurrence call, unsigned first,
                          struct cell *self, struct cell *result)
{
    struct frame_state *callee = call_enter(flow, function, call);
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
    add_copy(flow, self ? self : flow->unknown, callee->self, call);
    add_copy(flow, callee->result, result, call);
}

bool call_constructors(struct flow *flow, const struct type *record, struct occurrence call, unsigned first,
                       struct cell *self)
{
    unsigned count = call_argument_count(call.node) - first;
    bool found = false;
    FOR_EACH (struct node *, constructor, g_hash_table_lookup(flow->constructors, record->name)) {
        const struct node *next = count < function_parameter_count(constructor) ? constructor->children[count] : NULL;
        if (count <= function_parameter_count(constructor) && (!next || next->count) &&
            lists_meet(constructor->unit->programs, call.node->unit->programs)) {
            call_function(flow, constructor, call, first, self, NULL);
            found = true;
        }
    }
    return found;
}

/* Containers and smart pointers that work like the standard's. */
static bool is_like_standard(const char *name)
{
    static const char *const ROWS[] = {
        "boost::array",      "boost::container",    "boost::intrusive_ptr", "boost::make_shared",
        "boost::optional",   "boost::scoped_array", "boost::scoped_ptr",    "boost::shared_array",
        "boost::shared_ptr", "boost::unordered",    "boost::weak_ptr",
    };
    for (size_t i = 0; name[0] == 'b' && i < G_N_ELEMENTS(ROWS); i++)
        if (g_str_has_prefix(name, ROWS[i]) && strchr(":", name[strlen(ROWS[i])]))
            return true;
    return false;
}

bool call_is_standard(const struct node *call)
{
    const char *name = call->symbol ? call->symbol->qualified : "";
    return g_str_has_prefix(name, "std::") || g_str_has_prefix(name, "__gnu_cxx::") || is_like_standard(name);
}

/* A pointer that holds a function of the API makes its calls known ones. */
static void call_api(struct flow *flow, const struct node *name, struct channel channel)
{
    const struct known_call *known = known_call_named(name->kind == NODE_STRING ? name->text : name->symbol->qualified);
    if (channel.kind == CHANNEL_CALLBACK)
        return;
    if (channel.first || strlen(known->roles) != call_argument_count(channel.at.node)) {
        add_copy(flow, model_foreign_call(flow, channel.at), channel.other, channel.at);
        return;
    }
    link_add_known_call(flow->project, channel.at.node, known);
    add_copy(flow, model_opencl_call(flow, channel.at, known), channel.other, channel.at);
}

/* A std::function that holds a kernel functor. */
static void call_functor(struct flow *flow, struct channel channel)
{
    const struct known_call *known = known_call_named("cl::KernelFunctor::operator()");
    link_add_known_call(flow->project, channel.at.node, known);
    add_copy(flow, model_opencl_call(flow, channel.at, known), channel.other, channel.at);
}

void call_value(struct flow *flow, const struct value *callee, struct channel channel)
{
    if (callee->kind == VALUE_FUNCTION && callee->origin->kind == NODE_CALL)
        call_bound(flow, (const struct referent *)callee, channel);
    else if (callee->kind == VALUE_FUNCTION && callee->origin->kind != NODE_FUNCTION)
        call_api(flow, callee->origin, channel);
    else if (callee->kind == VALUE_FUNCTION && channel.kind == CHANNEL_CALLBACK)
        call_back(flow, callee->origin, channel);
    else if (callee->kind == VALUE_FUNCTION)
        call_function(flow, callee->origin, channel.at, channel.first, NULL, channel.other);
    else if (callee->kind == VALUE_KERNEL && channel.kind == CHANNEL_CALL && channel.first)
        call_functor(flow, channel);
    else if (callee->kind == VALUE_UNKNOWN && channel.kind == CHANNEL_CALL)
        add_copy(flow, model_foreign_call(flow, channel.at), channel.other, channel.at);
}

/* A base class's or delegated constructor builds the object that the running constructor is building. */
static void pass_to_self(struct flow *flow, struct occurrence call, struct cell *built)
{
    const struct node *block = call.node->parent;
    if (node_is(block, NODE_BLOCK) && node_is(block->parent, NODE_FUNCTION) && block->parent->symbol->is_constructor)
        add_store(flow, built, state_of(call.frame)->self, call);
}

/* The copy and assignment that the compiler writes have no body. The project's fields need no copying, and a
 * system record, such as cl_image_desc, is one cell. */
static bool is_implicit_member(const struct node *call)
{
    const struct symbol *function = call->symbol;
    const struct type *owner = function->owner;
    if (!function->is_method || !owner || call_is_standard(call) ||
        !(function->is_constructor || function->is_destructor || strcmp(function->name, "operator=") == 0))
        return false;
    for (unsigned i = call_has_receiver(call); i < call_argument_count(call); i++)
        if (!type_is_class(call_argument_at(call, i)->type, owner->name) && !type_is_memory(owner))
            return false;
    return true;
}

/* An inherited constructor has no body either, and keeps its base's name. */
static bool call_inherited(struct flow *flow, const struct type *record, struct occurrence call)
{
    FOR_EACH (const struct type *, base, record->bases)
        if (g_str_has_suffix(base->name, call.node->symbol->name) ? call_constructors(flow, base, call, 0, NULL)
                                                                  : call_inherited(flow, base, call))
            return true;
    return false;
}

static struct cell *model_bodiless(struct flow *flow, struct occurrence call)
{
    const struct symbol *function = call.node->symbol;
    if (call_is_binding(call.node) || is_implicit_member(call.node) || call_is_twin(call.node))
        return model_binding_call(flow, call);
    if (call_is_standard(call.node))
        return model_standard_call(flow, call);
    /* A lambda that is turned into a pointer to a function. */
    if (type_is_closure(function->owner) && g_str_has_prefix(function->name, "operator "))
        return evaluate(flow, beside(call, call_argument_at(call.node, 0)));
    if (function->is_constructor && function->owner && call_inherited(flow, function->owner, call))
        return NULL;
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
        add_channel(flow, evaluate(flow, beside(call, node_child(call.node, 0))),
                    (struct channel){CHANNEL_CALL, 0, result, call});
    else if (symbol && symbol->is_method)
        self = symbol->is_constructor ? cell_address(flow, result) : call_receiver(flow, call);
    FOR_EACH (struct node *, function, callees)
        call_function(flow, function, call, call_has_receiver(call.node), self, result);
    return result;
}

struct cell *call_result(struct flow *flow, struct occurrence call)
{
    GHashTable *returns = state_of(call.frame)->returns;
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
