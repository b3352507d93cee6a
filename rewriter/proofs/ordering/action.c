#include "proofs/ordering/action.h"

#include "facts/places/location.h"
#include "proofs/ordering/backing.h"
#include "proofs/ordering/command.h"

#include <string.h>

/* Functions of the standard library that touch what an argument points at: 'r' reads it, 'w' writes it and 'f' frees
 * it. */
static const struct {
    const char *name, *arguments;
} ACCESSORS[] = {
    {"memcpy", "wr"},    {"memmove", "wr"},   {"memset", "w"},     {"memcmp", "rr"},
    {"memchr", "r"},     {"bzero", "w"},      {"strcpy", "wr"},    {"strncpy", "wr"},
    {"strlen", "r"},     {"strcmp", "rr"},    {"strncmp", "rr"},   {"sprintf", "w"},
    {"snprintf", "w"},   {"fread", "w"},      {"fwrite", "r"},     {"read", "-w"},
    {"write", "-r"},     {"qsort", "w"},      {"copy", "r-w"},     {"copy_n", "r-w"},
    {"fill", "w"},       {"fill_n", "w"},     {"iota", "w"},       {"generate", "w"},
    {"sort", "w"},       {"equal", "r-r"},    {"accumulate", "r"}, {"transform", "r-w"},
    {"memcpy_s", "w-r"}, {"generate_n", "w"}, {"free", "f"},       {"_aligned_free", "f"},
    {"_mm_free", "f"},   {"realloc", "f"},    {"munmap", "f"},     {"clSetKernelExecInfo", "---r"},
};

bool type_is_ordered(const struct type *type)
{
    return type_is_queue(type) || type_is_memory(type) || type_is_event(type);
}

bool may_be_mapped(struct project *project, const struct node *pointer)
{
    if (!pointer || !pointer->type || type_referent(pointer->type)->kind != TYPE_POINTER ||
        !(moments_of_kind(project, CALL_MAP)->len || moments_of_kind(project, CALL_MAP_IMAGE)->len ||
          moments_of_kind(project, CALL_SVM_ALLOCATE)->len))
        return false;
    const GPtrArray *values = flow_values(project, NULL, pointer);
    return values_have(values, VALUE_MAPPING) || values_have(values, VALUE_SVM);
}

/* The container behind `data()` or `begin()`; else the node itself. */
static const struct node *container_of(const struct node *pointer)
{
    return call_passes_on(node_bare(pointer)) ? call_passes_on(node_bare(pointer)) : pointer;
}

static bool is_shared(struct project *project, const struct node *pointer)
{
    return may_be_mapped(project, pointer) || may_back_buffer(project, pointer) ||
           (pointer && type_holds_svm(container_of(pointer)->type));
}

static bool selects_part(const struct node *user, const struct node *part)
{
    bool is_selector = node_is(user, NODE_MEMBER) || node_is(user, NODE_INDEX);
    return node_is(user, NODE_PAREN) || (is_selector && user->children[0] == part && part->type->kind != TYPE_POINTER);
}

static bool is_subscript(const struct node *node)
{
    return node->kind == NODE_CALL && node->symbol && node->symbol->is_system && call_argument_count(node) == 2 &&
           (strcmp(node->symbol->name, "operator[]") == 0 || strcmp(node->symbol->name, "at") == 0);
}

/* `*p`, `p[i]` or `p->field`, unless only its address is wanted. */
static struct action dereference_of(struct project *project, const struct node *node)
{
    bool selects = node->kind == NODE_INDEX || node->kind == NODE_MEMBER ||
                   (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE);
    struct node *pointer = node_child(node, is_subscript(node));
    bool is_part =
        node->kind == NODE_MEMBER && pointer && pointer->type && type_referent(pointer->type)->kind != TYPE_POINTER;
    if (!(selects || is_subscript(node)) || is_part || !node->type || !is_shared(project, pointer))
        return (struct action){0};
    const struct node *whole = node;
    while (selects_part(whole->parent, whole))
        whole = whole->parent;
    const struct node *user = whole->parent;
    bool is_bound = node_is(user, NODE_VARIABLE) && user->type->kind == TYPE_REFERENCE;
    if (whole->type->kind == TYPE_ARRAY || is_bound || (node_is(user, NODE_UNARY) && user->op == OP_ADDRESS))
        return (struct action){0};
    return (struct action){ACTION_ACCESS, pointer, .writes = user && node_target(user) == node_unparen(whole)};
}

static char use_of_argument(const struct node *call, unsigned position)
{
    const struct known_call *known = call_known(call);
    if (known && position < strlen(known->roles) && known->roles[position] == ROLE_POINTER) {
        bool reads = known->kind == CALL_WRITE || known->kind == CALL_WRITE_RECT;
        return known->kind == CALL_READ || known->kind == CALL_READ_RECT ? 'W' : reads ? 'R' : '-';
    }
    if (!call->symbol || call->symbol->definition || call->symbol->is_method)
        return '-';
    const char *name = call->symbol->name;
    name += g_str_has_prefix(name, "__builtin_") ? strlen("__builtin_") : 0;
    for (size_t i = 0; call->symbol->is_system && i < G_N_ELEMENTS(ACCESSORS); i++)
        if (strcmp(name, ACCESSORS[i].name) == 0 && position < strlen(ACCESSORS[i].arguments))
            return ACCESSORS[i].arguments[position];
    return '-';
}

static bool has_queue_within(const struct type *type)
{
    while (type && type->kind == TYPE_ARRAY)
        type = type->element;
    if (!type || type_is_queue(type))
        return type != NULL;
    FOR_EACH (struct symbol *, field, type->fields)
        if (has_queue_within(field->type))
            return true;
    return type_mentions(type, "cl::CommandQueue");
}

static bool points_at_queue(const struct type *type)
{
    type = type_referent(type);
    bool is_smart = type_is_pointer_like(type) && type->arguments && type->arguments->len;
    return has_queue_within(is_smart ? type->arguments->pdata[0] : type->element);
}

/* What is moved from is left empty. */
static bool gives_queue_away(const struct node *call)
{
    const struct type *type = call_argument_count(call) == 1 ? type_referent(call_argument_at(call, 0)->type) : NULL;
    return type && type->kind == TYPE_RECORD && call->symbol && call->symbol->is_system &&
           strcmp(call->symbol->name, "move") == 0 && (has_queue_within(type) || points_at_queue(type));
}

/* A pointer that is given to memcpy and the like; or, if it is not SVM, to a transfer as its host memory. */
static struct action argument_access(struct project *project, const struct node *node)
{
    char use = node_is(node->parent, NODE_DELETE)                                  ? 'f'
               : node_is(node->parent, NODE_FOR_RANGE) && node_position(node) == 1 ? 'r'
                                                                                   : '-';
    if (node_is(node->parent, NODE_CALL) && node_position(node))
        use = use_of_argument(node->parent, node_position(node) - 1);
    if (use == 'f' && points_at_queue(node_bare(node)->type))
        return (struct action){.kind = ACTION_FREE, .operand = (struct node *)node};
    if (use == '-' || !(use == 'f' ? may_back_buffer : is_shared)(project, node) ||
        (g_ascii_isupper(use) && values_have(flow_values(project, NULL, node), VALUE_SVM)))
        return (struct action){0};
    return (struct action){ACTION_ACCESS, (struct node *)node, g_ascii_tolower(use) == 'w', use == 'f'};
}

static bool is_given_handle(const struct node *call)
{
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        const struct type *type = type_referent(call_argument_at(call, i)->type);
        if (type && (type_is_ordered(type) || (type->kind == TYPE_POINTER && type_is_ordered(type->element))))
            return true;
    }
    return false;
}

static const char *name_of(const struct node *call)
{
    return call->symbol ? call->symbol->qualified : span_text(call->name);
}

bool call_is_rare_command(const struct node *call)
{
    return g_str_has_prefix(name_of(call), "clEnqueue") || g_str_has_prefix(name_of(call), "cl::CommandQueue::enqueue");
}

/* The calls without a row that are given a handle, and are known neither to enqueue nor to wait. */
static bool only_handles(const struct node *call)
{
    static const char *const NAMES[] = {"clRetainCommandQueue",
                                        "clRetainEvent",
                                        "clGetEventInfo",
                                        "clGetEventProfilingInfo",
                                        "clSetCommandQueueProperty",
                                        "clGetGLObjectInfo",
                                        "clGetPipeInfo",
                                        "printf",
                                        "fprintf",
                                        "snprintf",
                                        "sprintf",
                                        "memcpy",
                                        "memmove",
                                        "memset",
                                        "memcmp",
                                        "free",
                                        "realloc",
                                        NULL};
    const char *name = name_of(call);
    bool is_standard =
        call->symbol && call->symbol->is_system && (g_str_has_prefix(name, "std::") || g_str_has_prefix(name, "__"));
    return is_standard || call_is_binding(call) || call_is_twin(call) || g_strv_contains(NAMES, name);
}

static bool asks_for_status(const struct node *call)
{
    enum { EXECUTION_STATUS = 0x11D3 };
    const struct node *query = node_bare(call_argument_at(call, 1));
    /* Of the bindings' getInfo<name>(), only that query gives a signed number. */
    if (call_is_binding(call) && call_argument_count(call) == 2)
        return call->type->kind == TYPE_INTEGER && call->type->is_signed;
    return query && query->has_value && query->value == EXECUTION_STATUS;
}

static bool is_locking(const struct node *call)
{
    static const char *const NAMES[] = {"pthread_mutex_lock",
                                        "pthread_mutex_unlock",
                                        "pthread_mutex_trylock",
                                        "pthread_rwlock_rdlock",
                                        "pthread_rwlock_wrlock",
                                        "pthread_rwlock_unlock",
                                        "pthread_spin_lock",
                                        "pthread_spin_unlock",
                                        "pthread_cond_wait",
                                        "pthread_barrier_wait",
                                        "pthread_join",
                                        "mtx_lock",
                                        "mtx_unlock",
                                        "cnd_wait",
                                        "sem_wait",
                                        "sem_post",
                                        "omp_set_lock",
                                        "omp_unset_lock",
                                        "EnterCriticalSection",
                                        "LeaveCriticalSection",
                                        "g_mutex_lock",
                                        "g_mutex_unlock",
                                        "lock",
                                        "unlock",
                                        "try_lock",
                                        "wait",
                                        "join",
                                        "lock_guard",
                                        "unique_lock",
                                        "scoped_lock",
                                        "shared_lock",
                                        NULL};
    return call->symbol && call->symbol->is_system && g_strv_contains(NAMES, call->symbol->name);
}

static struct action call_action(struct project *project, const struct node *call)
{
    if (call_known(call))
        return (struct action){.kind = ACTION_COMMAND};
    const char *name = name_of(call);
    if ((strcmp(name, "clGetEventInfo") == 0 || strcmp(name, "cl::Event::getInfo") == 0) && asks_for_status(call))
        return (struct action){.kind = ACTION_POLL, .operand = call_argument_at(call, 0)};
    if (call_sets_event(call))
        return (struct action){.kind = ACTION_SIGNAL, .operand = call_argument_at(call, 0)};
    if (strcmp(name, "clSetEventCallback") == 0 || strcmp(name, "cl::Event::setCallback") == 0)
        return (struct action){.kind = ACTION_CALL, .operand = call_argument_at(call, 0)};
    FOR_EACH (struct frame *, frame, flow_frames(project, call))
        if (flow_callees(project, frame, call)->len)
            return (struct action){.kind = ACTION_CALL};
    bool is_foreign = call_is_rare_command(call) || (is_given_handle(call) && !only_handles(call));
    return (struct action){.kind = is_foreign ? ACTION_FOREIGN : is_locking(call) ? ACTION_LOCK : ACTION_NONE};
}

bool call_takes_callback(const struct node *call)
{
    static const char *const NAMES[] = {"clSetEventCallback", "cl::Event::setCallback", "clEnqueueNativeKernel",
                                        "cl::CommandQueue::enqueueNativeKernel", NULL};
    return node_is(call, NODE_CALL) &&
           (call_kind(call) == CALL_ON_DESTROY || call_kind(call) == CALL_SVM_ENQUEUE_FREE ||
            g_strv_contains(NAMES, name_of(call)));
}

bool call_sets_event(const struct node *call)
{
    return strcmp(name_of(call), "clSetUserEventStatus") == 0 || strcmp(name_of(call), "cl::UserEvent::setStatus") == 0;
}

/* A store through a pointer counts only if what it stores is a pointer or a handle, not data. */
static bool names_variable(const struct node *target)
{
    return target->kind == NODE_VARIABLE || target->kind == NODE_NAME || target->kind == NODE_MEMBER ||
           (target->type && (type_referent(target->type)->kind == TYPE_POINTER || type_is_ordered(target->type)));
}

struct action action_of(struct project *project, const struct node *node)
{
    if (node->kind == NODE_UNSEEN || node_is(node->parent, NODE_UNSEEN))
        return (struct action){.kind = node->kind == NODE_UNSEEN && !node->is_parsed_elsewhere ? ACTION_UNSEEN
                                                                                               : ACTION_NONE};
    struct action action = node->kind == NODE_CALL ? call_action(project, node) : (struct action){0};
    if (node->kind == NODE_CALL && gives_queue_away(node))
        return (struct action){.kind = ACTION_FREE, .operand = call_argument_at(node, 0)};
    if (node->kind == NODE_DELETE && destructors_run_by(project, node))
        action.kind = ACTION_CALL;
    if (!action.kind && node->type)
        action = argument_access(project, node);
    if (!action.kind)
        action = dereference_of(project, node);
    struct node *target = action.kind ? NULL : node_target(node);
    return target && names_variable(target) ? (struct action){.kind = ACTION_ASSIGN, .operand = target} : action;
}

bool kind_orders(enum call_kind kind)
{
    return kind == CALL_MAP || kind == CALL_MAP_IMAGE || kind == CALL_UNMAP || kind == CALL_SVM_MAP ||
           kind == CALL_SVM_UNMAP || kind == CALL_BARRIER || kind == CALL_WAIT || kind == CALL_FINISH;
}
