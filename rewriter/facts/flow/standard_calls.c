/* The C++ standard library, by the shapes of its signatures. A container, pair or string is one cell that holds its
 * elements; an iterator or smart pointer is a pointer. */
#include "facts/flow/builder.h"
#include "model/token.h"

#include <string.h>

static const char *const READERS[] = {"at",      "back",  "begin", "c_str", "cbegin", "cend", "compare", "contains",
                                      "count",   "data",  "empty", "end",   "erase",  "find", "front",   "length",
                                      "reserve", "rfind", "size",  "str",   "substr", NULL};
static const char *const HEAP_MAKERS[] = {"make_shared", "make_unique", "allocate_shared", NULL};
static const char *const WRITERS[] = {
    "swap", "exchange",      "copy",      "copy_n",  "copy_if",   "copy_backward", "fill",         "fill_n",
    "move", "move_backward", "transform", "replace", "iter_swap", "swap_ranges",   "reverse_copy", "uninitialized_copy",
    NULL};
static const char *const COUNTERS[] = {"capacity", "count",     "count_if", "distance", "index",     "length",
                                       "max_size", "operator-", "size",     "ssize",    "use_count", NULL};

bool is_pointer_like(const struct type *type)
{
    type = type_referent(type);
    if (!type || type->kind != TYPE_RECORD)
        return type && (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) && !handle_kinds(type);
    return type->is_system &&
           (strstr(type->name, "terator") || strstr(type->name, "_ptr") || strstr(type->name, "reference_wrapper") ||
            strcmp(type->name, "std::span") == 0 || strcmp(type->name, "boost::shared_array") == 0 ||
            strcmp(type->name, "boost::scoped_array") == 0);
}

static bool is_string(const struct type *type)
{
    type = type_referent(type);
    return type && type->kind == TYPE_RECORD && g_str_has_prefix(type->name, "std::basic_string");
}

static struct occurrence argument_at(struct occurrence call, unsigned index)
{
    return beside(call, call_argument_at(call.node, index));
}

/* An argument may be an element, or the start of a range of them. */
static struct cell *contents_of_arguments(struct flow *flow, struct occurrence call, unsigned first)
{
    return all_arguments(flow, call, first, true);
}

static bool is_thread(const struct type *type)
{
    return type_is_class(type, "std::thread") || type_is_class(type, "std::jthread");
}

static const struct type *last_record_argument(const struct type *type, unsigned *position)
{
    type = type_referent(type);
    if (type && type->kind == TYPE_POINTER)
        type = type->element;
    *position = type && type->name && strstr(type->name, "map") ? 1 : 0;
    return type && type->arguments && *position < type->arguments->len ? type->arguments->pdata[*position] : NULL;
}

static void construct_record(struct flow *flow, struct occurrence call, unsigned first, const struct type *element,
                             struct cell *address)
{
    unsigned count = call_argument_count(call.node) - first;
    if (g_hash_table_contains(flow->constructors, element->name)) {
        call_constructors(flow, element, call, first, address);
        return;
    }
    for (unsigned i = 0; element->fields && i < MIN(count, element->fields->len); i++)
        add_copy(flow, evaluate(flow, argument_at(call, first + i)),
                 symbol_cell(flow, call.frame, call.node->unit, element->fields->pdata[i]), call);
}

static struct cell *make_binding(struct flow *flow, struct occurrence call, const struct type *type)
{
    if (handle_kinds(type) & KIND_BIT(VALUE_BUFFER))
        return make_object(flow, VALUE_BUFFER, call);
    return handle_kinds(type) & KIND_BIT(VALUE_QUEUE) ? make_object(flow, VALUE_QUEUE, call) : flow->unknown;
}

/* emplace_back and make_shared run a constructor in a body that is not seen. */
static void construct_in_place(struct flow *flow, struct occurrence call, unsigned first, const struct type *holder,
                               struct cell *address)
{
    unsigned keys;
    const struct type *element = last_record_argument(holder, &keys);
    first += keys;
    if (!element || element->kind != TYPE_RECORD || first > call_argument_count(call.node))
        return;
    const struct node *leading = call_argument_at(call.node, first);
    if (!element->is_system)
        construct_record(flow, call, first, element, address);
    else if (is_thread(element))
        offer_callbacks(flow, call);
    else if (leading && type_is_class(leading->type, "cl::Program") && (handle_kinds(element) & KIND_BIT(VALUE_KERNEL)))
        add_store(flow, make_object(flow, VALUE_KERNEL, call), address, call);
    else if (leading && handle_kinds(element) && handle_kinds(element) != handle_kinds(type_referent(leading->type)))
        add_store(flow, make_binding(flow, call, element), address, call);
}

static struct cell *model_constructor(struct flow *flow, struct occurrence call)
{
    const struct type *type = call.node->type;
    struct cell *built = cell_new(flow, NULL);
    if (is_pointer_like(type)) {
        const struct node *first = call_argument_at(call.node, 0);
        bool wraps = first && type_referent(first->type)->kind == TYPE_RECORD && !is_pointer_like(first->type);
        add_copy(flow, wraps ? locate(flow, argument_at(call, 0)) : evaluate(flow, argument_at(call, 0)), built, call);
    } else {
        add_copy(flow, contents_of_arguments(flow, call, 0), built, call);
    }
    const struct node *second = call_argument_at(call.node, 1);
    if (is_string(type) && second && second->kind != NODE_DEFAULT)
        add_copy(flow, flow->unknown, built, call);
    if (is_thread(type) || is_pointer_like(type))
        offer_callbacks(flow, call);
    return built;
}

static struct cell *model_pointer_method(struct flow *flow, struct occurrence call, struct cell *receiver)
{
    const char *name = call.node->symbol->name;
    struct cell *target = cell_load(flow, receiver, call, NULL);
    if (strcmp(name, "operator=") == 0 || strcmp(name, "reset") == 0 || strcmp(name, "swap") == 0) {
        struct cell *given = evaluate(flow, argument_at(call, 1));
        bool inserts = strstr(type_referent(call_argument_at(call.node, 0)->type)->name, "insert") != NULL;
        add_store(flow, given, inserts ? target : receiver, call);
        if (strcmp(name, "swap") == 0)
            add_store(flow, target, locate(flow, argument_at(call, 1)), call);
    }
    const struct type *result = call.node->symbol->type->element;
    bool gives_itself = result && result->kind == TYPE_REFERENCE && strcmp(name, "operator*") != 0 &&
                        strcmp(name, "operator[]") != 0 && is_pointer_like(result) &&
                        result->element->kind == TYPE_RECORD;
    return gives_itself ? receiver : target;
}

/* Where the arguments are, for the functions that give one back or write to one. */
static struct cell *places_of_arguments(struct flow *flow, struct occurrence call, bool follows_pointers)
{
    struct cell *places = NULL;
    for (unsigned i = 0; i < call_argument_count(call.node); i++) {
        struct occurrence argument = argument_at(call, i);
        bool is_followed = follows_pointers && is_pointer_like(argument.node->type);
        places = cell_join(flow, places, is_followed ? evaluate(flow, argument) : locate(flow, argument), call);
    }
    return places;
}

/* To assign to the result of std::tie is to assign to its arguments. */
static void assign_tied(struct flow *flow, struct occurrence call)
{
    struct node *tie = node_bare(call_argument_at(call.node, 0));
    if (node_is(tie, NODE_CALL) && tie->symbol && strcmp(tie->symbol->qualified, "std::tie") == 0)
        add_store(flow, contents_of_arguments(flow, call, 1), places_of_arguments(flow, beside(call, tie), false),
                  call);
}

static struct cell *model_container_method(struct flow *flow, struct occurrence call, struct cell *receiver)
{
    const struct symbol *method = call.node->symbol;
    const struct type *holder = call_argument_at(call.node, 0)->type, *result = method->type->element;
    bool is_text = is_string(method->owner) || (method->owner && strstr(method->owner->name, "stream"));
    if (!g_strv_contains(READERS, method->name) && !(strcmp(method->name, "operator[]") == 0 && is_text)) {
        if (strcmp(method->name, "operator[]") != 0)
            add_store(flow, contents_of_arguments(flow, call, 1), receiver, call);
        if (is_text && strcmp(method->name, "operator=") != 0 && !g_str_has_prefix(method->name, "operator "))
            add_store(flow, flow->unknown, receiver, call);
    }
    if (strstr(method->name, "emplace"))
        construct_in_place(flow, call, 1, holder, receiver);
    struct cell *held = cell_load(flow, receiver, call, NULL);
    if (strcmp(method->name, "swap") == 0)
        add_store(flow, held, locate(flow, argument_at(call, 1)), call);
    if (result && result->kind == TYPE_REFERENCE)
        return receiver;
    if (is_text)
        return strcmp(method->name, "c_str") == 0
                   ? held
                   : cell_join(flow, held, is_string(result) ? flow->unknown : receiver, call);
    bool points_inside =
        is_pointer_like(result) && strcmp(method->name, "get") != 0 && strcmp(method->name, "value_or") != 0;
    return points_inside ? receiver : type_is_class(result, "std::pair") ? cell_join(flow, held, receiver, call) : held;
}

static struct cell *model_method(struct flow *flow, struct occurrence call)
{
    const struct symbol *method = call.node->symbol;
    struct cell *receiver = call_receiver(flow, call);
    if (strcmp(method->name, "operator=") == 0)
        assign_tied(flow, call);
    if (strcmp(method->name, "operator()") == 0) {
        struct cell *result = cell_new(flow, NULL);
        add_channel(flow, cell_load(flow, receiver, call, NULL), (struct channel){CHANNEL_CALL, 1, result, call});
        return result;
    }
    if (!receiver)
        return NULL;
    return is_pointer_like(method->owner) ? model_pointer_method(flow, call, receiver)
                                          : model_container_method(flow, call, receiver);
}

static struct cell *model_bind(struct flow *flow, struct occurrence call)
{
    struct cell *passed = offer_callbacks(flow, call);
    return passed ? cell_holding(flow, VALUE_FUNCTION, call, passed) : model_foreign_call(flow, call);
}

/* These give a function on with its own type, so whoever runs it later is seen to. */
static bool only_passes_on(const struct node *call)
{
    const char *name = call->symbol->name;
    return name_is_any(name, "forward move_if_noexcept as_const swap exchange") ||
           (strcmp(name, "move") == 0 && call_argument_count(call) == 1);
}

static struct cell *model_function(struct flow *flow, struct occurrence call)
{
    const struct symbol *function = call.node->symbol;
    const struct type *result = function->type->element;
    struct cell *contents = contents_of_arguments(flow, call, 0);
    if (!only_passes_on(call.node))
        add_copy(flow, offer_callbacks(flow, call), contents, call);
    if (g_strv_contains(HEAP_MAKERS, function->name)) {
        struct cell *block = heap_block(flow, call, contents);
        construct_in_place(flow, call, 0, result, block);
        return block;
    }
    bool is_stream = strcmp(function->name, "operator<<") == 0 || strcmp(function->name, "operator>>") == 0 ||
                     strcmp(function->name, "getline") == 0;
    if (is_stream) {
        struct cell *stream = locate(flow, argument_at(call, 0));
        bool writes = function->name[strlen(function->name) - 1] == '<';
        add_store(flow, cell_join(flow, writes ? contents : NULL, flow->unknown, call),
                  writes ? stream : locate(flow, argument_at(call, 1)), call);
        return stream;
    }
    if (g_strv_contains(WRITERS, function->name) && call_argument_count(call.node) > 1)
        add_store(flow, contents,
                  places_of_arguments(flow, call,
                                      strcmp(function->name, "swap") != 0 && strcmp(function->name, "exchange") != 0),
                  call);
    if (result && result->kind == TYPE_REFERENCE)
        return places_of_arguments(flow, call, false);
    if (is_pointer_like(result))
        return places_of_arguments(flow, call, true);
    if (is_string(result))
        add_copy(flow, flow->unknown, contents, call);
    return contents;
}

struct cell *model_standard_call(struct flow *flow, struct occurrence call)
{
    const struct symbol *function = call.node->symbol;
    if (function->is_constructor)
        return model_constructor(flow, call);
    if (call.node->type->kind == TYPE_INTEGER && g_strv_contains(COUNTERS, function->name)) {
        offer_callbacks(flow, call);
        return NULL;
    }
    if (function->is_method)
        return model_method(flow, call);
    if (strcmp(function->name, "bind") == 0 || strcmp(function->name, "mem_fn") == 0)
        return model_bind(flow, call);
    return is_c_library(function->name) ? model_foreign_call(flow, call) : model_function(flow, call);
}
