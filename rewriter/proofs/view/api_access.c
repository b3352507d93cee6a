#include "proofs/view/api_access.h"

#include "edit/spelling.h"
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "model/handle.h"
#include "proofs/view/program_files.h"

#include <string.h>

/* As a macro, a pointer or a function with a body. */
static bool defines(struct project *project, const struct program *program, const char *function)
{
    FOR_EACH (struct source *, source, program_files(project, program))
        if (source_macros_named(source, function))
            return true;
    const char *name = g_intern_string(function);
    FOR_EACH (const struct unit *, unit, program->units)
        FOR_EACH (const struct node *, root, unit->roots)
            if (root->symbol && root->symbol->name == name && !root->symbol->is_method)
                return true;
    return false;
}

/* One call that the linker or a vendored loader serves shows that they serve all. */
static bool is_served_from_outside(struct project *project, const struct program *program, const struct node *call)
{
    if (call_is_binding(call))
        return !defines(project, program, "clCreateBuffer");
    const struct symbol *pointer = node_variable(node_child(call, 0));
    if (!call->symbol || call->symbol->kind != SYMBOL_FUNCTION)
        return pointer && pointer->is_system;
    return link_definitions(project, call->unit, call->symbol)->len == 0;
}

static bool has_own_loader(struct project *project, const struct program *program)
{
    bool has_calls = false;
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        if (call_is_twin(call) || !list_has(call->unit->programs, program) ||
            (node_function(call) && surely_not(function_is_reachable(project, node_function(call)))))
            continue;
        if (is_served_from_outside(project, program, call))
            return false;
        if (call_is_binding(call))
            return true;
        has_calls = true;
    }
    return has_calls;
}

bool can_call_by_name(struct project *project, const struct program *program, const char *function)
{
    static const char question;
    struct memo_key key = {.question = &question, .first = program};
    if (!*project_memo(project, key)) {
        int answer = 1 + has_own_loader(project, program);
        *project_memo(project, key) = GINT_TO_POINTER(answer);
    }
    return *project_memo(project, key) == GINT_TO_POINTER(1) || defines(project, program, function);
}

bool name_is_quoted(struct project *project, const struct program *program, const struct token *name)
{
    const struct token *open = token_previous(name);
    if (!token_is_any(open, "( ,") || !token_is_any(token_next(name), ") ,"))
        return false;
    if (token_is(open, "(") && token_is(token_next(name), ")") && !link_covers(project, name->span))
        return true;
    while (open && !token_is_any(open, "( { ;"))
        open = token_previous(token_is(open, ")") && token_partner(open) ? token_partner(open) : open);
    const struct token *user = token_is(open, "(") ? token_previous(open) : NULL;
    /* A macro that calls the function may quote its name too, for a message. */
    FOR_EACH (const struct node *, call, user ? link_known_calls(project) : NULL)
        if (span_equal(call->name, name->span))
            return false;
    FOR_EACH (struct source *, source, user ? program_files(project, program) : NULL)
        FOR_EACH (const struct macro *, macro, source_macros_named(source, token_name(user)))
            FOR_EACH_TOKEN_IN (token, macro->body)
                if (token_is_any(token, "# ##"))
                    return link_covers(project, name->span) || !token_is(token_next(name), ",");
    return false;
}

/* Whether a call's pointer holds functions, all of which have an origin of one of two kinds. */
static bool holds_only(struct project *project, const struct node *call, enum node_kind kind, enum node_kind other)
{
    const GPtrArray *values = call->symbol ? NULL : flow_values(project, NULL, node_child(call, 0));
    FOR_EACH (const struct value *, value, values)
        if (value->kind == VALUE_UNKNOWN ||
            (value->kind == VALUE_FUNCTION && value->origin->kind != kind && value->origin->kind != other))
            return false;
    return values_have(values, VALUE_FUNCTION);
}

bool pointer_holds_named(struct project *project, const struct node *call)
{
    return holds_only(project, call, NODE_NAME, NODE_FUNCTION);
}

struct span replaceable_pointer(struct project *project, const struct node *call)
{
    const struct node *pointer = node_child(call, 0);
    if (!holds_only(project, call, NODE_NAME, NODE_STRING) || !expression_is_written(pointer) ||
        !expression_is_pure(pointer))
        return (struct span){0};
    /* A table that is filled in a loop may hold any of its functions anywhere, for all that the flow knows. */
    FOR_EACH (const struct value *, value,
              values_of_kind(project, flow_values(project, NULL, pointer), VALUE_FUNCTION)) {
        const char *name = value->origin->kind == NODE_STRING ? value->origin->text : value->origin->symbol->qualified;
        if (known_call_named(name) != call_known(call))
            return (struct span){0};
    }
    return pointer->spelling;
}
