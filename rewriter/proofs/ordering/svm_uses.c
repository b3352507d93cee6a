#include "proofs/ordering/svm_uses.h"

#include "facts/flow/sites.h"
#include "facts/link/link.h"
#include "facts/places/location.h"
#include "facts/values/values.h"
#include "model/token.h"

#include <string.h>

static bool is_only_svm(const GPtrArray *values)
{
    FOR_EACH (struct value *, value, values)
        if (value->kind == VALUE_BUFFER || value->kind == VALUE_SLICE || value->kind == VALUE_ADDRESS)
            return false;
    return values_have(values, VALUE_SVM);
}

static struct answer wants_pointer(struct project *project, const struct frame *frame, const struct node *call)
{
    int64_t index;
    bool has_index = surely(value_constant(project, frame, call_argument(call, ROLE_INDEX), &index)), some_do = false,
         some_do_not = false;
    FOR_EACH (struct kernel *, kernel, kernels_of(project, frame, call_argument(call, ROLE_KERNEL))) {
        FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters) {
            const struct node *declaration =
                parameter->declarations && parameter->declarations->len ? parameter->declarations->pdata[0] : NULL;
            bool is_pointer = parameter->kind == PARAMETER_GLOBAL || parameter->kind == PARAMETER_CONSTANT;
            bool is_candidate = has_index ? parameter->index == index
                                          : is_pointer || !declaration || declaration->type->size == sizeof(void *);
            some_do |= is_candidate && is_pointer;
            some_do_not |= is_candidate && !is_pointer;
        }
    }
    return some_do != some_do_not ? answer_of(some_do) : answer_unknown(node_place(call), "the parameter is not known");
}

/* A struct that holds SVM pointers is passed by value, and rightly so. */
static bool points_at_pointer(struct project *project, const struct frame *frame, const struct node *address)
{
    const struct type *type = type_referent(value_origin(project, frame, address).node->type);
    return type->element && type->element->kind == TYPE_POINTER && !type_is_memory(type->element);
}

enum form_of_mistake mistake_in(struct project *project, const struct frame *frame, const struct node *call)
{
    const struct node *value = call_argument(call, ROLE_VALUE);
    /* `size, pointer` is also how a value that lies in SVM is passed by copy. */
    if (is_only_svm(flow_values(project, frame, value))) {
        int64_t index;
        bool has_index = surely(value_constant(project, frame, call_argument(call, ROLE_INDEX), &index));
        return has_index && surely(wants_pointer(project, frame, call)) ? MISTAKE_BY_VALUE : MISTAKE_NONE;
    }
    if (!points_at_pointer(project, frame, value) || !is_only_svm(flow_pointees(project, frame, value)))
        return MISTAKE_NONE;
    struct answer is_wanted = wants_pointer(project, frame, call);
    return surely(is_wanted) ? MISTAKE_BY_ADDRESS : possibly(is_wanted) ? MISTAKE_SUSPECTED : MISTAKE_NONE;
}

static bool is_tested(const struct node *pointer)
{
    const struct node *user = node_user(pointer);
    while (node_is(user, NODE_ASSIGN) && node_within(pointer, user->children[1]))
        user = node_user(user);
    if (node_is(user, NODE_VARIABLE))
        return user->type->kind == TYPE_INTEGER || node_is(user->parent, NODE_IF);
    if (node_is(user, NODE_BINARY) || node_is(user, NODE_UNARY))
        return user->op == OP_NOT || user->op == OP_AND || user->op == OP_OR || user->op == OP_EQUAL ||
               user->op == OP_NOT_EQUAL;
    return node_is(user, NODE_IF) || node_is(user, NODE_WHILE) ||
           (node_is(user, NODE_CHOICE) && node_within(pointer, user->children[0]));
}

/* assert and test frameworks may hide the test, or compile it away. A smart pointer has `operator bool`. */
static bool is_checked_by_name(const struct node *pointer)
{
    const struct node *user = node_user(pointer);
    const char *name = pointer->place == PLACE_ARGUMENT
                           ? span_text(token_from(pointer->expansion.source, pointer->expansion.begin)->span)
                           : "";
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const char *callee = node_is(user, NODE_CALL) && user->symbol ? user->symbol->name : "";
    return ((strstr(lower, "assert") || strstr(lower, "expect") || strstr(lower, "require")) && !call_known(user)) ||
           strcmp(callee, "operator bool") == 0 || strcmp(callee, "operator==") == 0 ||
           strcmp(callee, "operator!=") == 0;
}

/* The values (struct value) that something tests. */
static GHashTable *tested_values(struct project *project)
{
    GHashTable *tested = arena_table(project->arena);
    FOR_EACH (struct unit *, unit, project->hosts)
        FOR_EACH (struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root) {
                bool is_pointer = node->type && (type_referent(node->type)->kind == TYPE_POINTER ||
                                                 type_referent(node->type)->kind == TYPE_RECORD);
                FOR_EACH (struct value *, value,
                          is_pointer && (is_tested(node) || is_checked_by_name(node)) ? flow_values(project, NULL, node)
                                                                                      : NULL)
                    g_hash_table_add(tested, value);
            }
    return tested;
}

static bool leaves_project(struct project *project, const struct value *value)
{
    FOR_EACH (struct escape *, escape, flow_escapes(project, value))
        if (escape->kind != ESCAPE_CALL || !escape->call->symbol || !escape->call->symbol->is_system ||
            escape->call->symbol->is_method)
            return true;
    return false;
}

/* The test may stand in an inactive branch, a disabled assert, or a statement that did not parse. */
static bool has_unparsed_mention(struct project *project, const struct node *call)
{
    const struct node *user = node_user(call), *target = user ? node_target(user) : NULL;
    FOR_EACH_TOKEN_IN (token, node_function(call)->expansion)
        if (target && target->symbol && token_is(token, target->symbol->name) && !link_covers(project, token->span))
            return true;
    return false;
}

struct answer allocation_is_tested(struct project *project, const struct node *call)
{
    static const char question;
    void **tested = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    *tested = *tested ? *tested : tested_values(project);
    const GPtrArray *values = values_of_kind(project, flow_values(project, NULL, call), VALUE_SVM);
    FOR_EACH (struct value *, value, values)
        if (g_hash_table_contains(*tested, value) || leaves_project(project, value))
            return answer_of(true);
    return values->len && has_unparsed_mention(project, call)
               ? answer_unknown(node_place(call), "code that is not parsed names the pointer")
               : answer_of(!values->len);
}
