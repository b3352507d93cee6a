/* An allocation whose pointer is tested nowhere. Where the test stands is not judged. */
#include "facts/link/link.h"
#include "model/token.h"
#include "order/svm.h"

#include <string.h>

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
static GHashTable *tested_values(struct pass *pass)
{
    GHashTable *tested = arena_table(pass->arena);
    FOR_EACH (struct unit *, unit, pass->project->hosts)
        FOR_EACH (struct node *, root, unit->roots)
            FOR_EACH_NODE (node, root) {
                bool is_pointer = node->type && (type_referent(node->type)->kind == TYPE_POINTER ||
                                                 type_referent(node->type)->kind == TYPE_RECORD);
                FOR_EACH (struct value *, value,
                          is_pointer && (is_tested(node) || is_checked_by_name(node))
                              ? flow_values(pass->project, NULL, node)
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

static void apply(struct pass *pass)
{
    const GPtrArray *allocations = svm_allocations(pass);
    GHashTable *tested = allocations->len ? tested_values(pass) : NULL;
    FOR_EACH (struct node *, call, allocations) {
        const GPtrArray *values = values_of_kind(pass->project, flow_values(pass->project, NULL, call), VALUE_SVM);
        bool is_unchecked = values->len;
        FOR_EACH (struct value *, value, values)
            is_unchecked =
                is_unchecked && !g_hash_table_contains(tested, value) && !leaves_project(pass->project, value);
        if (!is_unchecked)
            continue;
        struct finding *finding = report(pass, node_place(call), "the result of clSVMAlloc is never checked for NULL");
        finding->advice = "test the pointer: a NULL is the only sign of failure";
        if (has_unparsed_mention(pass->project, call))
            finding->level = LEVEL_NOTE;
    }
}

const struct rule svm_unchecked = {
    .name = "svm-unchecked",
    .level = LEVEL_WARNING,
    .summary = "The result of clSVMAlloc is not checked",
    .explanation =
        "`clSVMAlloc` has no error code. It returns NULL when memory is short, when the device has no SVM, and when\n"
        "the flags ask for more than the device offers.\n"
        "\n"
        "```c\n"
        "int *balances = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);\n"
        "if (!balances)  /* this was missing */\n"
        "    return out_of_memory();\n"
        "```\n"
        "\n"
        "A test anywhere that the pointer goes counts. A pointer that leaves the project's code is not reported.\n",
    .apply = apply,
};
