#include "model/inactive_head.h"

#include "model/condition.h"

/* Under `#if 0` or the like. */
static bool is_never_built(const struct token *token)
{
    for (const struct branch *branch = branch_around(token->span); branch; branch = branch->parent)
        if (surely_not(condition_holds(branch, NULL)))
            return true;
    return false;
}

/* The token before a directive; before its #if, if it opens a later branch that holds the statement. */
static const struct token *step_back(const struct directive *directive, struct span statement)
{
    const struct branch *branch = directive->branch;
    if (!branch || !span_contains(branch->code, statement))
        return token_previous(directive->hash);
    while (branch->earlier)
        branch = branch->earlier;
    return token_previous(branch->directive->hash);
}

enum inactive_head inactive_head_before(const struct node *statement)
{
    struct span start = span_start(statement->expansion);
    if (!start.source || statement->kind == NODE_UNSEEN || statement->unit->language == LANGUAGE_OPENCL)
        return HEAD_NONE;
    const struct token *token = token_before(start.source, start.begin);
    enum inactive_head head = HEAD_NONE;
    bool ends_branch = false;
    int depth = 0;
    while (token && (token->in_directive || unit_skips(statement->unit, token->span))) {
        const struct directive *directive = directive_of(token);
        if (directive) {
            ends_branch |= directive_is_conditional(directive) && directive->kind != DIRECTIVE_IF;
            token = step_back(directive, start);
            continue;
        }
        if ((ends_branch || token_is_any(token, "{ }")) && !is_never_built(token)) {
            depth += token_is(token, "}") - token_is(token, "{");
            if (depth < 0)
                return HEAD_OF_BLOCK;
            head = ends_branch && !depth && token_is_any(token, ") else do") ? HEAD_OF_STATEMENT : head;
        }
        ends_branch = false;
        token = token_previous(token);
    }
    return head;
}
