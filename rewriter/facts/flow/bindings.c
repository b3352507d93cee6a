/* Finds every place that sets a kernel argument, and the parameters that it may mean. */
#include "facts/flow/builder.h"
#include "facts/flow/identity.h"
#include "facts/link/link.h"
#include "facts/values/values.h"

enum { FUNCTOR_FIRST_ARGUMENT = 2 };

static bool holds_memory(const GPtrArray *values)
{
    return values_have(values, VALUE_BUFFER) || values_have(values, VALUE_SLICE) || values_have(values, VALUE_SVM);
}

/* The address of a record is also that of its first field. */
static void add_first_fields(struct project *project, struct occurrence pointer, const struct unit *unit,
                             const struct type *type, GPtrArray **all)
{
    while (type && type->fields && type->fields->len) {
        struct cell *cell =
            symbol_cell(project->flow, pointer.frame, unit ? unit : pointer.node->unit, type->fields->pdata[0]);
        if (!cell)
            return;
        const GPtrArray *held = cell_everywhere(cell)->values;
        if (holds_memory(held))
            list_merge(*all = *all ? *all : arena_list(project->arena), held);
        unit = cell->unit;
        type = cell->type;
    }
}

static const GPtrArray *values_at(struct project *project, struct occurrence pointer)
{
    const GPtrArray *direct = flow_pointees(project, pointer.frame, pointer.node);
    GPtrArray *all = NULL;
    FOR_EACH (const struct referent *, address, flow_values(project, pointer.frame, pointer.node))
        if (address->contents)
            add_first_fields(project, pointer, address->contents->unit, address->contents->type, &all);
    /* The cell of a container's elements has no type, so the pointer's own tells. */
    const struct node *given = value_origin(project, pointer.frame, pointer.node).node;
    add_first_fields(project, pointer, given->unit, type_referent(given->type)->element, &all);
    if (all)
        list_merge(all, direct);
    return all ? all : direct;
}

static bool is_plain_data(const struct type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->element && type->element->size > 1 && is_plain_data(type->element);
    if (type->kind == TYPE_RECORD)
        return !type_is_memory(type) && type->size != (int64_t)sizeof(void *) && type->size != 0 &&
               !type_is_class(type, "std::shared_ptr") && !type_is_class(type, "std::vector");
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_VECTOR ||
           type_is_handle(type, "_cl_sampler");
}

static void classify_value(struct project *project, struct binding *binding)
{
    struct node *given = value_origin(project, binding->frame, binding->argument).node;
    const struct type *pointer = type_referent(given->type);
    const struct type *type = pointer->kind == TYPE_POINTER || pointer->kind == TYPE_ARRAY ? pointer->element : NULL;
    int64_t size;
    bool is_other_size =
        surely(value_constant(project, binding->frame, call_argument(binding->call, ROLE_SIZE), &size)) &&
        size != (int64_t)sizeof(void *);
    bool is_bytes = type && type->size == 1 && !node_address_of(given);
    binding->values = values_at(project, (struct occurrence){binding->argument, binding->frame});
    binding->is_memory = !is_other_size && type_is_memory(type);
    binding->may_be_memory =
        !is_other_size && (!type || is_bytes || !is_plain_data(type) || holds_memory(binding->values));
    if (is_other_size)
        binding->values = arena_list(project->arena);
}

static void classify_object(struct project *project, struct binding *binding)
{
    const struct type *type = type_referent(binding->argument->type);
    binding->values = flow_values(project, binding->frame, binding->argument);
    binding->is_memory = type_is_memory(type) || call_kind(binding->call) == CALL_SET_SVM_ARGUMENT;
    binding->may_be_memory = binding->is_memory || holds_memory(binding->values) ||
                             !(is_plain_data(type) || type_is_class(type, "cl::LocalSpaceArg"));
}

static bool may_receive(const struct binding *binding, const struct kernel_parameter *parameter)
{
    bool takes_memory = parameter->kind == PARAMETER_GLOBAL || parameter->kind == PARAMETER_CONSTANT ||
                        parameter->kind == PARAMETER_IMAGE;
    if (binding->index >= 0 && binding->index != parameter->index)
        return false;
    return binding->is_exact || (takes_memory ? binding->may_be_memory : !binding->is_memory);
}

static bool are_one_kernel(const GPtrArray *kernels)
{
    const struct kernel *first = kernels->len ? kernels->pdata[0] : NULL;
    FOR_EACH (const struct kernel *, kernel, kernels)
        if (kernel->name != first->name || kernel->parameters->len != first->parameters->len)
            return false;
    return first != NULL;
}

static void add_binding(struct project *project, struct occurrence call, const struct identity *identity,
                        struct node *argument, int64_t index)
{
    struct binding *binding = ARENA_NEW(project->arena, struct binding);
    *binding = (struct binding){
        .call = call.node,
        .frame = call.frame,
        .argument = argument,
        .index = index >= 0 && index < INT32_MAX ? (int)index : -1,
        .kernels = identity->kernels,
        .parameters = arena_list(project->arena),
        .is_exact = index >= 0 && !identity->unseen && are_one_kernel(identity->kernels),
        .may_be_binary = identity->may_be_binary,
        .unseen = identity->unseen,
        .unseen_at = identity->unseen_at,
        .missing = identity->missing,
    };
    (argument == call_argument(call.node, ROLE_VALUE) ? classify_value : classify_object)(project, binding);
    FOR_EACH (const struct kernel *, kernel, binding->kernels) {
        FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters) {
            if (may_receive(binding, parameter)) {
                g_ptr_array_add(binding->parameters, parameter);
                g_ptr_array_add(table_list(project->arena, project->flow->setters, parameter), binding);
            }
        }
    }
    g_ptr_array_add(project->bindings, binding);
}

static void add_bindings_of(struct project *project, struct occurrence call)
{
    struct identity identity = identify_kernel(project, beside(call, call_argument(call.node, ROLE_KERNEL)));
    if (call_kind(call.node) == CALL_FUNCTOR) {
        for (unsigned i = FUNCTOR_FIRST_ARGUMENT; i < call_argument_count(call.node); i++)
            add_binding(project, call, &identity, call_argument_at(call.node, i), i - FUNCTOR_FIRST_ARGUMENT);
        return;
    }
    struct node *value = call_argument(call.node, ROLE_VALUE), *object = call_argument(call.node, ROLE_OBJECT);
    int64_t index;
    if (!surely(value_constant(project, call.frame, call_argument(call.node, ROLE_INDEX), &index)))
        index = -1;
    if (value || object)
        add_binding(project, call, &identity, value ? value : object, index);
}

void find_bindings(struct project *project)
{
    project->bindings = arena_list(project->arena);
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        enum call_kind kind = call_kind(call);
        if (kind == CALL_SET_ARGUMENT || kind == CALL_SET_SVM_ARGUMENT || kind == CALL_FUNCTOR)
            FOR_EACH (struct frame *, frame, flow_frames(project, call))
                add_bindings_of(project, (struct occurrence){call, frame});
    }
}

const GPtrArray *bindings_of(struct project *project, const struct kernel_parameter *parameter)
{
    return table_list(project->arena, project->flow->setters, parameter);
}
