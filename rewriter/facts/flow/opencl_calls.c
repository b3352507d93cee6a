/* What the OpenCL API and its C++ bindings make and hand back. */
#include "facts/flow/builder.h"

#include <string.h>

struct cell *make_object(struct flow *flow, enum value_kind kind, struct occurrence call)
{
    struct cell *cell = cell_holding(flow, kind, call, NULL);
    cell->type = kind == VALUE_SLICE ? call.node->type : NULL;
    g_ptr_array_add(table_list(flow->arena, flow->origins, call.node), cell_object(cell));
    return cell;
}

static enum value_kind kind_made_by(enum call_kind kind)
{
    switch (kind) {
    case CALL_CREATE_CONTEXT:
        return VALUE_CONTEXT;
    case CALL_CREATE_QUEUE:
        return VALUE_QUEUE;
    case CALL_CREATE_BUFFER:
    case CALL_CREATE_IMAGE:
        return VALUE_BUFFER;
    case CALL_CREATE_SLICE:
        return VALUE_SLICE;
    case CALL_CREATE_PROGRAM:
    case CALL_LOAD_PROGRAM:
    case CALL_LINK_PROGRAM:
        return VALUE_PROGRAM;
    case CALL_CREATE_KERNEL:
        return VALUE_KERNEL;
    case CALL_CREATE_USER_EVENT:
    case CALL_FUNCTOR:
        return VALUE_EVENT;
    case CALL_MAP:
    case CALL_MAP_IMAGE:
        return VALUE_MAPPING;
    case CALL_SVM_ALLOCATE:
        return VALUE_SVM;
    default:
        return VALUE_UNKNOWN;
    }
}

static bool is_given(const struct node *argument)
{
    return argument && argument->kind != NODE_DEFAULT && !node_is_null(argument);
}

struct cell *model_opencl_call(struct flow *flow, struct occurrence call, const struct known_call *known)
{
    struct node *event = known_argument(known, call.node, ROLE_EVENT),
                *result = known_argument(known, call.node, ROLE_RESULT);
    if (is_given(event))
        add_store(flow, make_object(flow, VALUE_EVENT, call), evaluate(flow, beside(call, event)), call);
    if (is_given(result))
        add_store(flow, known->kind == CALL_CREATE_KERNELS ? make_object(flow, VALUE_KERNEL, call) : flow->unknown,
                  evaluate(flow, beside(call, result)), call);
    if (known->kind == CALL_ON_DESTROY)
        offer_callbacks(flow, call);
    if (known->kind == CALL_CLONE_KERNEL)
        return evaluate(flow, beside(call, known_argument(known, call.node, ROLE_KERNEL)));
    enum value_kind kind = kind_made_by(known->kind);
    if (kind != VALUE_UNKNOWN)
        return make_object(flow, kind, call);
    return type_carries(call.node->type) ? flow->unknown : NULL;
}

static struct cell *construct(struct flow *flow, struct occurrence call)
{
    struct cell *built = cell_new(flow, call.node->type);
    for (unsigned i = 0; i < call_argument_count(call.node); i++)
        add_copy(flow, evaluate(flow, beside(call, call_argument_at(call.node, i))), built, call);
    return built;
}

/* The bindings' objects are their handles, so copying, wrapping and unwrapping all pass the same value on. */
struct cell *model_binding_call(struct flow *flow, struct occurrence call)
{
    const struct symbol *function = call.node->symbol;
    if (function->is_constructor)
        return construct(flow, call);
    bool compares = strcmp(function->name, "operator==") == 0 || strcmp(function->name, "operator!=") == 0;
    if (!function->is_method)
        return call_is_twin(call.node) || compares ? flow->unknown : model_foreign_call(flow, call);
    struct cell *receiver = call_receiver(flow, call);
    if (strcmp(function->name, "operator=") == 0)
        add_store(flow, evaluate(flow, beside(call, call_argument_at(call.node, 1))), receiver, call);
    else if (call_argument_count(call.node) > 1)
        return model_foreign_call(flow, call);
    if (function->type->element && function->type->element->kind == TYPE_REFERENCE)
        return receiver;
    bool unwraps = g_str_has_prefix(function->name, "operator") || strcmp(function->name, "get") == 0 ||
                   strcmp(function->name, "getKernel") == 0;
    return unwraps ? cell_load(flow, receiver, call, call.node->type) : flow->unknown;
}
