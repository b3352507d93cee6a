/* Functions with no body in the project: the C library by name, and anything else as an escape. */
#include "facts/flow/builder.h"

#include <string.h>

enum effect {
    EFFECT_NONE, /* looks at its arguments and keeps nothing */
    EFFECT_ALLOCATE,
    EFFECT_DUPLICATE, /* gives new memory, which may hold what the first argument pointed at */
    EFFECT_ALLOCATE_INTO,
    EFFECT_COPY,   /* the first argument's memory gets what the second's holds */
    EFFECT_FORMAT, /* the first argument's memory gets text made from the others */
    EFFECT_FIRST,  /* gives its first argument back, or a part of it */
    EFFECT_START_ARGUMENTS,
    EFFECT_CALL_BACK,
    EFFECT_COLLECT, /* see model_collection */
    EFFECT_LOOK_UP, /* gives the function that its last argument names */
};

struct c_function {
    const char *name;
    enum effect effect;
};

static const struct c_function C_LIBRARY[] = {
    {"malloc", EFFECT_ALLOCATE},
    {"calloc", EFFECT_ALLOCATE},
    {"realloc", EFFECT_DUPLICATE},
    {"reallocarray", EFFECT_DUPLICATE},
    {"alloca", EFFECT_ALLOCATE},
    {"aligned_alloc", EFFECT_ALLOCATE},
    {"memalign", EFFECT_ALLOCATE},
    {"strdup", EFFECT_DUPLICATE},
    {"operator new", EFFECT_ALLOCATE},
    {"operator new[]", EFFECT_ALLOCATE},
    {"posix_memalign", EFFECT_ALLOCATE_INTO},
    {"asprintf", EFFECT_ALLOCATE_INTO},
    {"memcpy", EFFECT_COPY},
    {"memmove", EFFECT_COPY},
    {"strcpy", EFFECT_COPY},
    {"strncpy", EFFECT_COPY},
    {"va_copy", EFFECT_COPY},
    {"strcat", EFFECT_FORMAT},
    {"strncat", EFFECT_FORMAT},
    {"sprintf", EFFECT_FORMAT},
    {"snprintf", EFFECT_FORMAT},
    {"vsprintf", EFFECT_FORMAT},
    {"vsnprintf", EFFECT_FORMAT},
    {"swprintf", EFFECT_FORMAT},
    {"vswprintf", EFFECT_FORMAT},
    {"fread", EFFECT_FORMAT},
    {"fgets", EFFECT_FORMAT},
    {"memset", EFFECT_FIRST},
    {"expect", EFFECT_FIRST},
    {"assume_aligned", EFFECT_FIRST},
    {"va_start", EFFECT_START_ARGUMENTS},
    {"pthread_create", EFFECT_CALL_BACK},
    {"thrd_create", EFFECT_CALL_BACK},
    {"qsort", EFFECT_CALL_BACK},
    {"clSetEventCallback", EFFECT_CALL_BACK},
    {"dlsym", EFFECT_LOOK_UP},
    {"GetProcAddress", EFFECT_LOOK_UP},
    {"clGetExtensionFunctionAddress", EFFECT_LOOK_UP},
    {"clGetExtensionFunctionAddressForPlatform", EFFECT_LOOK_UP},
    {"g_malloc", EFFECT_ALLOCATE},
    {"g_malloc0", EFFECT_ALLOCATE},
    {"g_malloc_n", EFFECT_ALLOCATE},
    {"g_malloc0_n", EFFECT_ALLOCATE},
    {"g_slice_alloc", EFFECT_ALLOCATE},
    {"g_slice_alloc0", EFFECT_ALLOCATE},
    {"g_realloc", EFFECT_DUPLICATE},
    {"g_strdup", EFFECT_DUPLICATE},
    {"g_free", EFFECT_NONE},
    {"g_slice_free1", EFFECT_NONE},
    {"g_log", EFFECT_NONE},
    {"g_print", EFFECT_NONE},
    {"g_printerr", EFFECT_NONE},
    {"free", EFFECT_NONE},
    {"operator delete", EFFECT_NONE},
    {"operator delete[]", EFFECT_NONE},
    {"printf", EFFECT_NONE},
    {"fprintf", EFFECT_NONE},
    {"vprintf", EFFECT_NONE},
    {"vfprintf", EFFECT_NONE},
    {"wprintf", EFFECT_NONE},
    {"fwprintf", EFFECT_NONE},
    {"vwprintf", EFFECT_NONE},
    {"vfwprintf", EFFECT_NONE},
    {"puts", EFFECT_NONE},
    {"fputs", EFFECT_NONE},
    {"fwrite", EFFECT_NONE},
    {"memcmp", EFFECT_NONE},
    {"strcmp", EFFECT_NONE},
    {"strncmp", EFFECT_NONE},
    {"strlen", EFFECT_NONE},
    {"bzero", EFFECT_NONE},
    {"va_end", EFFECT_NONE},
    {"object_size", EFFECT_NONE},
};

/* GLib's collections. Each operation of theirs keeps, finds or visits elements, and does nothing else with them. */
static const char *const COLLECTIONS[] = {"g_array_",     "g_async_queue_", "g_hash_table_", "g_list_",
                                          "g_ptr_array_", "g_queue_",       "g_slist_"};
static const char *const OPERATIONS[] = {"add",         "append",
                                         "append_vals", "contains",
                                         "copy",        "delete_link",
                                         "destroy",     "find",
                                         "first",       "foreach",
                                         "free",        "free_full",
                                         "get_length",  "get_values",
                                         "insert",      "is_empty",
                                         "last",        "length",
                                         "lookup",      "new",
                                         "new_full",    "new_with_free_func",
                                         "nth",         "nth_data",
                                         "peek_head",   "peek_tail",
                                         "pop",         "pop_head",
                                         "pop_tail",    "prepend",
                                         "push",        "push_head",
                                         "push_tail",   "remove",
                                         "remove_all",  "remove_index",
                                         "replace",     "reverse",
                                         "size",        "sized_new",
                                         "try_pop",     "unref",
                                         NULL};

static const struct c_function *c_function(const char *name)
{
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    for (size_t i = 0; i < G_N_ELEMENTS(C_LIBRARY); i++)
        if (C_LIBRARY[i].name[0] == name[0] && strcmp(C_LIBRARY[i].name, name) == 0)
            return &C_LIBRARY[i];
    static const struct c_function collection = {"", EFFECT_COLLECT};
    for (size_t i = 0; name[0] == 'g' && i < G_N_ELEMENTS(COLLECTIONS); i++)
        if (g_str_has_prefix(name, COLLECTIONS[i]) && g_strv_contains(OPERATIONS, name + strlen(COLLECTIONS[i])))
            return &collection;
    return NULL;
}

/* A method, or a function of some library's namespace, only shares the name. */
static const struct c_function *c_function_of(const struct symbol *function)
{
    bool is_global =
        function && !function->is_method &&
        (strcmp(function->qualified, function->name) == 0 || g_str_has_prefix(function->qualified, "std::"));
    return is_global ? c_function(function->name) : NULL;
}

bool is_c_library(const char *name)
{
    return c_function(name) != NULL;
}

bool looks_up_function(const struct node *call)
{
    const struct c_function *known = node_is(call, NODE_CALL) ? c_function_of(call->symbol) : NULL;
    return known && known->effect == EFFECT_LOOK_UP;
}

static struct cell *argument_value(struct flow *flow, struct occurrence call, unsigned index)
{
    return evaluate(flow, beside(call, call_argument_at(call.node, index)));
}

/* A literal is its own contents. */
static struct cell *argument_contents(struct flow *flow, struct occurrence call, unsigned index)
{
    struct cell *pointer = argument_value(flow, call, index),
                *text = cell_filter(flow, pointer, KIND_BIT(VALUE_STRING), call);
    return pointer ? cell_join(flow, cell_load(flow, pointer, call, NULL), text, call) : NULL;
}

static struct cell *formatted(struct flow *flow, struct occurrence call)
{
    struct cell *text = flow->unknown;
    for (unsigned i = 1; i < call_argument_count(call.node); i++)
        text = cell_join(flow, text, argument_contents(flow, call, i), call);
    return text;
}

/* A va_list is an array on some machines and a record on others. */
static struct cell *argument_list(struct flow *flow, struct occurrence call)
{
    const struct node *list = call_argument_at(call.node, 0);
    return list && list->type->kind == TYPE_RECORD ? locate(flow, beside(call, (struct node *)list))
                                                   : argument_value(flow, call, 0);
}

static struct cell *look_up(struct flow *flow, struct occurrence call)
{
    struct cell *found = cell_new(flow, NULL);
    add_channel(flow, argument_value(flow, call, call_argument_count(call.node) - 1),
                (struct channel){CHANNEL_LOOK_UP, 0, found, call});
    return found;
}

/* A collection is a block that holds its elements and its own address, so its links and its array of data lead back
 * to it. Any call may make one, as an append to an empty list does, and gives what is in it. */
static struct cell *model_collection(struct flow *flow, struct occurrence call)
{
    const struct type *first = call_parameter_type(call.node, 0);
    bool is_given = first && first->element && first->element->kind == TYPE_RECORD;
    struct cell *collection =
        cell_join(flow, heap_block(flow, call, NULL), is_given ? argument_value(flow, call, 0) : NULL, call);
    struct cell *contents = cell_load(flow, collection, call, NULL);
    add_store(flow, collection, collection, call);
    for (unsigned i = is_given; i < call_argument_count(call.node); i++) {
        const struct type *type = call_parameter_type(call.node, i);
        if (type && type->element && type->element->kind == TYPE_FUNCTION)
            add_channel(flow, argument_value(flow, call, i), (struct channel){CHANNEL_CALLBACK, 0, contents, call});
        else if (g_str_has_suffix(call.node->symbol->name, "_vals"))
            add_store(flow, argument_contents(flow, call, i), collection, call);
        else
            add_store(flow, argument_value(flow, call, i), collection, call);
    }
    return type_carries(call.node->type) ? contents : NULL;
}

static struct cell *model_c_library(struct flow *flow, struct occurrence call, enum effect effect)
{
    switch (effect) {
    case EFFECT_NONE:
        return NULL;
    case EFFECT_ALLOCATE:
        return heap_block(flow, call, NULL);
    case EFFECT_DUPLICATE:
        return heap_block(flow, call, argument_contents(flow, call, 0));
    case EFFECT_ALLOCATE_INTO:
        add_store(flow, heap_block(flow, call, formatted(flow, call)), argument_value(flow, call, 0), call);
        return NULL;
    case EFFECT_COPY:
        add_store(flow, argument_contents(flow, call, 1), argument_value(flow, call, 0), call);
        break;
    case EFFECT_FORMAT:
        add_store(flow, formatted(flow, call), argument_value(flow, call, 0), call);
        break;
    case EFFECT_START_ARGUMENTS:
        add_store(flow, state_of(call.frame)->extra_arguments, argument_list(flow, call), call);
        return NULL;
    case EFFECT_CALL_BACK:
        offer_callbacks(flow, call);
        return NULL;
    case EFFECT_LOOK_UP:
        return look_up(flow, call);
    case EFFECT_COLLECT:
        return model_collection(flow, call);
    case EFFECT_FIRST:
        break;
    }
    return type_carries(call.node->type) ? argument_value(flow, call, 0) : NULL;
}

static bool points_at_data(const struct type *type)
{
    const struct type *element = type_referent(type)->element;
    return element &&
           (element->kind == TYPE_FLOAT || (element->kind == TYPE_INTEGER && element->size < (int64_t)sizeof(void *)));
}

static void lend_argument(struct flow *flow, struct occurrence call, unsigned index, bool has_callback)
{
    struct occurrence argument = beside(call, call_argument_at(call.node, index));
    const struct type *parameter = call_parameter_type(call.node, index);
    if (!argument.node->type || !type_carries(type_referent(argument.node->type)))
        return;
    struct cell *given = evaluate_as(flow, argument, parameter);
    const struct type *lent = parameter ? parameter : argument.node->type;
    /* A `void *` that comes with a callback is only handed back to it; any other may be cast to what it is. */
    bool is_untyped = lent->kind == TYPE_POINTER && lent->element && lent->element->kind == TYPE_VOID;
    if (!points_at_data(node_bare(argument.node)->type))
        add_exit(flow, (struct escape){ESCAPE_CALL, argument, call.node}, given,
                 is_untyped && !has_callback ? node_bare(argument.node)->type : lent);
    if ((lent->kind == TYPE_POINTER || lent->kind == TYPE_REFERENCE || lent->kind == TYPE_ARRAY) && lent->element &&
        !lent->element->is_const && !handle_kinds(lent))
        add_store(flow, flow->unknown, given, call);
}

/* The function may be an allocator, so what is stored in its result must be found again. A place for a buffer is the
 * library's own, and it may read it. */
static struct cell *foreign_result(struct flow *flow, struct occurrence call)
{
    const struct type *result = type_referent(call.node->type);
    if (!type_carries(result))
        return NULL;
    const struct type *target =
        result && result->kind == TYPE_POINTER && !handle_kinds(result) ? result->element : NULL;
    bool may_hold_handles = target && (target->kind == TYPE_VOID || target->kind == TYPE_POINTER);
    if (!may_hold_handles && !handle_kinds(result))
        return flow->unknown;
    struct cell *given = cell_holding(flow, VALUE_UNKNOWN, call, may_hold_handles ? cell_new(flow, NULL) : NULL);
    if (type_is_memory(target))
        add_exit(flow, (struct escape){ESCAPE_CALL, call, call.node}, cell_object(given)->contents, NULL);
    return given;
}

struct cell *model_foreign_call(struct flow *flow, struct occurrence call)
{
    const struct c_function *known = c_function_of(call.node->symbol);
    if (known)
        return model_c_library(flow, call, known->effect);
    bool has_callback = offer_callbacks(flow, call) != NULL;
    for (unsigned i = 0; i < call_argument_count(call.node); i++)
        lend_argument(flow, call, i, has_callback);
    return foreign_result(flow, call);
}
