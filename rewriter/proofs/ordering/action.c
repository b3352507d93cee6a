#include "proofs/ordering/action.h"

#include "facts/link/link.h"
#include "facts/places/location.h"
#include "model/token.h"
#include "proofs/ordering/ordering.h"

#include <string.h>

/* Functions of the standard library that touch what an argument points at: 'r' reads it, and 'w' writes it. */
static const struct {
    const char *name, *arguments;
} ACCESSORS[] = {
    {"memcpy", "wr"},  {"memmove", "wr"},   {"memset", "w"},      {"memcmp", "rr"},    {"memchr", "r"},
    {"bzero", "w"},    {"strcpy", "wr"},    {"strncpy", "wr"},    {"strlen", "r"},     {"strcmp", "rr"},
    {"strncmp", "rr"}, {"sprintf", "w"},    {"snprintf", "w"},    {"fread", "w"},      {"fwrite", "r"},
    {"read", "-w"},    {"write", "-r"},     {"qsort", "w"},       {"copy", "r-w"},     {"copy_n", "r-w"},
    {"fill", "w"},     {"fill_n", "w"},     {"iota", "w"},        {"generate", "w"},   {"sort", "w"},
    {"equal", "r-r"},  {"accumulate", "r"}, {"transform", "r-w"}, {"memcpy_s", "w-r"}, {"generate_n", "w"},
};

static bool is_handle(const struct type *type)
{
    return type_is_queue(type) || type_is_memory(type) || type_is_event(type);
}

static bool may_be_mapped(struct project *project, const struct node *pointer)
{
    if (!project->ordering->has_mappings || !pointer || type_referent(pointer->type)->kind != TYPE_POINTER)
        return false;
    const GPtrArray *values = flow_values(project, NULL, pointer);
    return values_have(values, VALUE_MAPPING) || values_have(values, VALUE_SVM);
}

static bool selects_part(const struct node *user, const struct node *part)
{
    bool is_selector = node_is(user, NODE_MEMBER) || node_is(user, NODE_INDEX);
    return node_is(user, NODE_PAREN) || (is_selector && user->children[0] == part && part->type->kind != TYPE_POINTER);
}

/* `*p`, `p[i]` or `p->field`, unless only its address is wanted. */
static struct action dereference_of(struct project *project, const struct node *node)
{
    bool selects = node->kind == NODE_INDEX || node->kind == NODE_MEMBER ||
                   (node->kind == NODE_UNARY && node->op == OP_DEREFERENCE);
    if (!selects || !node->type || !may_be_mapped(project, node_child(node, 0)))
        return (struct action){0};
    const struct node *whole = node;
    while (selects_part(whole->parent, whole))
        whole = whole->parent;
    const struct node *user = whole->parent;
    bool is_bound = node_is(user, NODE_VARIABLE) && user->type->kind == TYPE_REFERENCE;
    if (whole->type->kind == TYPE_ARRAY || is_bound || (node_is(user, NODE_UNARY) && user->op == OP_ADDRESS))
        return (struct action){0};
    return (struct action){ACTION_ACCESS, node->children[0], user && node_target(user) == node_unparen(whole)};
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

/* A pointer that is given to memcpy and the like; or, if it is not SVM, to a transfer as its host memory. */
static struct action argument_access(struct project *project, const struct node *node)
{
    if (!node_is(node->parent, NODE_CALL) || !node_position(node) || !may_be_mapped(project, node))
        return (struct action){0};
    char use = use_of_argument(node->parent, node_position(node) - 1);
    if (use == '-' || (g_ascii_isupper(use) && values_have(flow_values(project, NULL, node), VALUE_SVM)))
        return (struct action){0};
    return (struct action){ACTION_ACCESS, (struct node *)node, g_ascii_tolower(use) == 'w'};
}

static bool is_given_handle(const struct node *call)
{
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        const struct type *type = type_referent(call_argument_at(call, i)->type);
        if (type && (is_handle(type) || (type->kind == TYPE_POINTER && is_handle(type->element))))
            return true;
    }
    return false;
}

static bool is_of_library(const char *name)
{
    return g_str_has_prefix(name, "cl::") || g_str_has_prefix(name, "clm") || g_str_has_prefix(name, "std::") ||
           g_str_has_prefix(name, "__") || (g_str_has_prefix(name, "cl") && g_ascii_isupper(name[2])) ||
           strstr(name, "printf") || g_str_has_prefix(name, "mem") || strcmp(name, "free") == 0;
}

bool call_is_rare_command(const struct node *call)
{
    const char *name = call->symbol ? call->symbol->qualified : span_text(call->name);
    return g_str_has_prefix(name, "clEnqueue") || g_str_has_prefix(name, "cl::CommandQueue::enqueue");
}

static struct action call_action(struct project *project, const struct node *call)
{
    const char *name = call->symbol ? call->symbol->qualified : span_text(call->name);
    if (call_known(call))
        return (struct action){.kind = ACTION_COMMAND};
    if (strcmp(name, "clGetEventInfo") == 0 || strcmp(name, "cl::Event::getInfo") == 0)
        return (struct action){.kind = ACTION_POLL, .operand = call_argument_at(call, 0)};
    if (strcmp(name, "clSetUserEventStatus") == 0 || strcmp(name, "cl::UserEvent::setStatus") == 0)
        return (struct action){.kind = ACTION_SIGNAL, .operand = call_argument_at(call, 0)};
    const GPtrArray *callees = flow_callees(project, NULL, call);
    if (callees && callees->len)
        return (struct action){.kind = ACTION_CALL};
    bool is_foreign = call_is_rare_command(call) || (!is_of_library(name) && is_given_handle(call));
    return (struct action){.kind = is_foreign ? ACTION_FOREIGN : ACTION_NONE};
}

/* A store through a pointer counts only if what it stores is a pointer or a handle, not data. */
static bool names_variable(const struct node *target)
{
    return target->kind == NODE_VARIABLE || target->kind == NODE_NAME || target->kind == NODE_MEMBER ||
           (target->type && (type_referent(target->type)->kind == TYPE_POINTER || is_handle(target->type)));
}

struct action action_of(struct project *project, const struct node *node)
{
    struct action action = node->kind == NODE_CALL ? call_action(project, node) : (struct action){0};
    if (!action.kind && node->type)
        action = argument_access(project, node);
    if (!action.kind)
        action = dereference_of(project, node);
    struct node *target = action.kind ? NULL : node_target(node);
    return target && names_variable(target) ? (struct action){.kind = ACTION_ASSIGN, .operand = target} : action;
}

static bool kind_orders(enum call_kind kind)
{
    return kind == CALL_MAP || kind == CALL_MAP_IMAGE || kind == CALL_UNMAP || kind == CALL_SVM_MAP ||
           kind == CALL_SVM_UNMAP || kind == CALL_BARRIER || kind == CALL_WAIT || kind == CALL_FINISH;
}

static unsigned conduct_of_node(struct project *project, const struct node *node)
{
    struct action action = action_of(project, node);
    unsigned conduct = 0;
    switch (action.kind) {
    case ACTION_COMMAND:
        return CONDUCT_COMMANDS | (kind_orders(call_kind(node)) ? CONDUCT_ORDERS : 0);
    case ACTION_FOREIGN:
    case ACTION_POLL:
    case ACTION_SIGNAL:
        return CONDUCT_COMMANDS | CONDUCT_ORDERS;
    case ACTION_CALL:
        FOR_EACH (struct frame *, callee, flow_callees(project, NULL, node))
            conduct |= conduct_of(project, callee->function);
        return conduct;
    case ACTION_ACCESS:
        return CONDUCT_ACCESSES;
    case ACTION_ASSIGN:
        if (action.operand->symbol && action.operand->symbol->kind == SYMBOL_LOCAL)
            return 0;
        return node != action.operand && (is_handle(action.operand->type) || may_be_mapped(project, action.operand))
                   ? CONDUCT_STORES
                   : 0;
    default:
        return 0;
    }
}

unsigned conduct_of(struct project *project, const struct node *code)
{
    static const char question;
    enum { IS_KNOWN = 1 << 8 };
    void **slot = project_memo(project, (struct memo_key){&question, code, NULL, 0});
    if (!*slot) {
        unsigned conduct = IS_KNOWN;
        *slot = GUINT_TO_POINTER(conduct); /* what a recursive call finds */
        FOR_EACH_NODE (node, code)
            conduct |= conduct_of_node(project, node);
        if (node_is(code, NODE_FUNCTION) && function_is_incomplete(project, code))
            conduct |= CONDUCT_COMMANDS | CONDUCT_ORDERS;
        *slot = GUINT_TO_POINTER(conduct);
    }
    return GPOINTER_TO_UINT(*slot) & ~IS_KNOWN;
}

/* One in an inactive branch is not run, so only what a parse error deleted counts. */
static bool is_missing_call(struct project *project, const struct node *function, const struct token *token)
{
    const char *text = token->span.source->bytes + token->span.begin;
    if (token->kind != TOKEN_WORD || token->in_directive ||
        !(g_str_has_prefix(text, "cl") || g_str_has_prefix(text, "enqueue")))
        return false;
    const char *name = span_text(token->span);
    const struct known_call *known = known_call_named(name);
    known = known ? known : known_call_named(arena_printf(project->arena, "cl::CommandQueue::%s", name));
    if (!known || !kind_orders(known->kind) || link_covers(project, token->span))
        return false;
    return !unit_skips(function->unit, token->span);
}

bool function_is_incomplete(struct project *project, const struct node *function)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, function, NULL, 0});
    if (!*slot) {
        bool is_incomplete = false;
        FOR_EACH_TOKEN_IN (token, function->expansion)
            is_incomplete = is_incomplete || is_missing_call(project, function, token);
        *slot = GINT_TO_POINTER(1 + is_incomplete);
    }
    return *slot == GINT_TO_POINTER(2);
}
