/* Follows a call with another whose failure reaches the same checker.
 *
 * What becomes of the call's result decides the form. Each `follow_` function knows one, and says whether it applied:
 *
 *     call;  CHECK(call);  err |= call;    the statement again, around the follower
 *     err = call; CHECK(err);              both again
 *     err = call;                          if (err == CL_SUCCESS) err = follower;
 *     if (call != CL_SUCCESS)              ... || follower != CL_SUCCESS
 *     return call;                         the status is held, and the follower runs if it is good */
#include "edit/layout.h"
#include "edit/statement.h"
#include "model/token.h"

#include <string.h>

struct following {
    GHashTable *names;
    struct finding *finding;
    struct follower follower;
    struct statement statement;
    const struct node *user; /* of the call's result */
};

/* A stretch around the call, with the follower in the call's place. */
static const char *around_follower(const struct following *f, struct span outer)
{
    struct span inner = f->follower.spelling;
    return arena_printf(f->finding->arena, "%s%s%s", layout_copy((struct span){outer.source, outer.begin, inner.begin}),
                        f->follower.text, layout_copy_part((struct span){outer.source, inner.end, outer.end}, outer));
}

/* Whether a stretch, outside the call, does something that should not be done twice. */
static bool has_other_effects(const struct following *f, struct span outer)
{
    for (const struct node *node = f->statement.first; node; node = statement_step(f->statement, node))
        if (node->spelling.source && span_contains(outer, node->spelling) &&
            (node->spelling.end <= f->follower.spelling.begin || node->spelling.begin >= f->follower.spelling.end) &&
            node->kind != NODE_ASSIGN && node_has_effects(node))
            return true;
    return false;
}

static bool can_leave(struct statement statement)
{
    for (const struct node *node = statement.first; node; node = statement_step(statement, node))
        if (statement_leaves(node))
            return true;
    return false;
}

/* A macro that declares a variable or label in the enclosing block cannot be invoked there again. */
static bool can_repeat(struct statement statement)
{
    for (const struct node *node = statement.first; node; node = statement_step(statement, node))
        if (node->kind == NODE_LABEL || (node->kind == NODE_DECLARATION && node->parent == statement.first->parent))
            return false;
    return !span_has_directive(statement.span) || layout_in_directive(statement.span);
}

static bool is_quiet(const struct following *f, struct statement statement, const struct node *subject)
{
    return f->follower.is_quiet(f->follower.project, statement.first, statement.last, subject,
                                f->follower.success == SUCCESS_NONZERO);
}

/* `name(...);`, whether a macro or a function. */
static bool is_invocation(struct statement statement)
{
    const struct token *token = token_from(statement.span.source, statement.span.begin);
    if (token_is(token, "if") || token_is(token, "while") || token_is(token, "return") || token_is(token, "switch"))
        return false;
    while (token &&
           (token->kind == TOKEN_WORD || token_is(token, "::") || token_is(token, ".") || token_is(token, "->")))
        token = token_next(token);
    const struct token *close = token_is(token, "(") ? token_partner(token) : NULL;
    const struct token *last = token_before(statement.span.source, statement.span.end);
    return close && close == (token_is(last, ";") ? token_previous(last) : last);
}

/* The variable, declared outside the statement, that the result is stored in with a plain `=`. */
static const struct node *stored_in(const struct following *f)
{
    const struct node *user = f->user;
    if (!node_is(user, NODE_ASSIGN) || user->op != OP_NONE)
        return NULL;
    const struct symbol *variable = node_variable(user->children[0]);
    return variable && statement_holds(f->statement, variable->definition) ? NULL : user->children[0];
}

static const char *if_good(const struct following *f, const char *status, const char *then)
{
    const char *comparison = f->follower.success == SUCCESS_ZERO ? " == CL_SUCCESS" : "";
    return arena_printf(f->finding->arena, "if (%s%s)\n%s%s", status, comparison, layout_unit(f->statement.span.source),
                        then);
}

static bool is_whole_statement(const struct following *f, const struct node *node)
{
    return node && node_bare(f->statement.first) == node && f->statement.first == f->statement.last;
}

static bool follow_alike(const struct following *f)
{
    const struct node *user = f->user;
    bool accumulates = node_is(user, NODE_ASSIGN) && user->op != OP_NONE && is_whole_statement(f, user);
    if (!accumulates && !is_whole_statement(f, f->follower.call) && !is_invocation(f->statement))
        return false;
    if (!can_repeat(f->statement) || has_other_effects(f, f->statement.span) ||
        !is_quiet(f, f->statement, f->follower.call))
        return false;
    for (const struct node *node = f->statement.first; node; node = statement_step(f->statement, node))
        if (node_within(f->follower.call, node) && node->kind == NODE_RETURN)
            return false;

    const char *text = around_follower(f, f->statement.span);
    const struct node *status = stored_in(f);
    if (status && !can_leave(f->statement)) {
        if (f->follower.success == SUCCESS_UNKNOWN || !node_variable(status))
            return false;
        text = if_good(f, node_variable(status)->name, text);
    }
    statement_insert_after(f->finding, f->statement, text);
    return true;
}

/* Whether a statement hands a variable to a checker and does nothing else: CHECK(err); */
static bool is_check_of(const struct following *f, struct statement statement, const struct symbol *variable)
{
    if (!statement.span.source || !variable || !is_invocation(statement) || !can_repeat(statement))
        return false;
    const struct node *read = NULL;
    for (const struct node *node = statement.first; node; node = statement_step(statement, node)) {
        bool is_argument = node != statement.first && node->spelling.source &&
                           span_contains(statement.span, node->spelling) &&
                           node->spelling.begin > statement.span.begin && node->kind != NODE_EMPTY;
        if (is_argument && node->kind == NODE_NAME && node->symbol == variable && !node_may_be_written(node))
            read = node;
        else if (is_argument && (node_has_effects(node) || (node->kind == NODE_NAME && node->symbol == variable)))
            return false;
    }
    return read && can_leave(statement) && is_quiet(f, statement, read);
}

static bool accumulates_into(struct statement statement, const struct symbol *variable)
{
    const struct node *node = statement.first;
    return variable && node_is(node, NODE_ASSIGN) && node->op == OP_BIT_OR &&
           node_variable(node->children[0]) == variable;
}

static bool follow_assignment(const struct following *f)
{
    const struct node *user = f->user, *target = is_whole_statement(f, user) ? stored_in(f) : NULL;
    bool is_declared = node_is(user, NODE_VARIABLE) && user->parent == f->statement.first && user->parent->count == 1 &&
                       !user->type->is_const && !statement_is_unbraced(f->statement) &&
                       statement_admits_sequel(f->statement);
    if (!is_declared && (!target || !target->spelling.source || node_has_effects(target)))
        return false;

    struct arena *arena = f->finding->arena;
    const struct symbol *variable = is_declared ? user->symbol : node_variable(target);
    const char *status = is_declared ? variable->name : layout_copy(target->spelling);
    const char *assignment = arena_printf(arena, "%s = %s;", status, f->follower.text);
    struct statement next = statement_next(f->statement);
    if (is_check_of(f, next, variable))
        statement_insert_after(f->finding, next, arena_printf(arena, "%s\n%s", assignment, layout_copy(next.span)));
    else if (accumulates_into(next, variable))
        statement_insert_after(f->finding, f->statement, arena_printf(arena, "%s |= %s;", status, f->follower.text));
    else if (f->follower.success != SUCCESS_UNKNOWN)
        statement_insert_after(f->finding, f->statement, if_good(f, status, assignment));
    else
        return false;
    return true;
}

static bool is_truth_value(const struct node *node)
{
    const struct node *user = node_user(node);
    if (node_is(user, NODE_IF))
        return node_within(node, user->children[1]);
    if (node_is(user, NODE_CHOICE) || node_is(user, NODE_WHILE))
        return node_within(node, user->children[0]);
    return node_is(user, NODE_BINARY) && (user->op == OP_AND || user->op == OP_OR);
}

/* The test of the call's result, and whether it is true for a result of 0. */
static const struct node *test_of(const struct following *f, bool *true_for_zero)
{
    const struct node *result = f->follower.call;
    if (node_is(f->user, NODE_ASSIGN) && f->user->op == OP_NONE)
        result = f->user;
    const struct node *user = node_user(result);
    *true_for_zero = user && (user->op == OP_NOT || user->op == OP_EQUAL || user->op == OP_GREATER_EQUAL);
    if (node_is(user, NODE_UNARY) && user->op == OP_NOT)
        return user;
    if (!node_is(user, NODE_BINARY) || user->op == OP_AND || user->op == OP_OR) {
        while (node_is(result->parent, NODE_PAREN))
            result = result->parent;
        return is_truth_value(result) ? result : NULL;
    }
    bool is_left = node_within(result, user->children[0]);
    bool is_sign_test =
        is_left && f->follower.success == SUCCESS_ZERO && (user->op == OP_LESS || user->op == OP_GREATER_EQUAL);
    bool is_test = is_sign_test || user->op == OP_EQUAL || user->op == OP_NOT_EQUAL;
    return is_test && node_is_null(user->children[is_left]) ? user : NULL;
}

static bool follow_in_condition(const struct following *f)
{
    bool true_for_zero;
    const struct node *test = test_of(f, &true_for_zero);
    if (!test || f->follower.success == SUCCESS_UNKNOWN || !test->spelling.source ||
        !span_contains(test->spelling, f->follower.spelling) || has_other_effects(f, test->spelling))
        return false;

    enum operator_kind joint = true_for_zero == (f->follower.success == SUCCESS_ZERO) ? OP_AND : OP_OR;
    const struct node *parent = test->parent;
    bool is_enclosed = parent->kind == NODE_IF || parent->kind == NODE_WHILE || parent->kind == NODE_RETURN ||
                       parent->kind == NODE_PAREN || (parent->kind == NODE_BINARY && parent->op == joint);
    struct span span = test->spelling;
    struct span model = parent->kind == NODE_BINARY && is_enclosed && parent->spelling.source ? parent->spelling : span;
    const char *more = arena_printf(f->finding->arena, " %s\n%s%s", joint == OP_AND ? "&&" : "||",
                                    around_follower(f, span), is_enclosed ? "" : ")");
    more = layout_lines(span, layout_padding(model, layout_column(model) + !is_enclosed), more);
    if (is_enclosed)
        edit_after(f->finding, span, more);
    else
        edit_wrap(f->finding, span, "(", more);
    return true;
}

/* first(...) | second(...) leaves their order open. */
static bool follow_in_union(const struct following *f)
{
    if (!f->follower.in_any_order || !node_is(f->user, NODE_BINARY) || f->user->op != OP_BIT_OR ||
        f->follower.call->parent != f->user || !span_equal(f->follower.call->spelling, f->follower.spelling))
        return false;
    struct span span = f->follower.spelling;
    const char *more = arena_printf(f->finding->arena, " |\n%s", f->follower.text);
    edit_after(f->finding, span, layout_lines(span, layout_padding(span, layout_column(span)), more));
    return true;
}

/* Any other plain use of a status, such as `return call;` or `const cl_int err = call;`: both calls go into
 * a variable of their own, which takes the call's place. */
static bool follow_held(const struct following *f)
{
    const struct node *user = f->user;
    struct statement statement = f->statement;
    bool is_plain = user == statement.first
                        ? user->kind == NODE_RETURN
                        : node_is(user, NODE_VARIABLE) && user->parent == statement.first && user->parent->count == 1;
    if (!is_plain || f->follower.success != SUCCESS_ZERO ||
        !span_equal(f->follower.call->spelling, f->follower.spelling) || !statement_admits_declaration(statement) ||
        (user != statement.first && unit_declares_first(user->unit)) || statement.first->place == PLACE_NONE ||
        is_invocation(statement))
        return false;

    struct span span = f->follower.spelling, head = {span.source, statement.span.begin, span.begin};
    const char *status = name_fresh(f->names, f->follower.call, "status");
    const char *tail = layout_copy((struct span){span.source, span.end, statement.span.end});
    if (strcmp(tail, ";") != 0)
        return false;
    const char *second = if_good(f, status, arena_printf(f->finding->arena, "%s = %s;", status, f->follower.text));
    statement_insert_after(f->finding, statement,
                           arena_printf(f->finding->arena, "%s\n%s%s;", second, layout_copy(head), status));
    span_replace_keeping_comments(f->finding, head, arena_printf(f->finding->arena, "cl_int %s = ", status));
    return true;
}

const char *statement_follow(GHashTable *names, struct finding *finding, struct follower follower)
{
    if (!follower.spelling.source)
        follower.spelling = follower.call->spelling;
    if (!follower.spelling.source)
        return "macros put the call together";
    struct following f = {names, finding, follower, .user = node_user(follower.call)};
    f.statement =
        layout_in_directive(follower.spelling) ? statement_in_definition(follower.call) : statement_of(follower.call);
    if (!f.statement.span.source || !span_contains(f.statement.span, follower.spelling))
        return "the call is not in a statement that another can follow";
    if (follow_alike(&f) || follow_assignment(&f) || follow_in_condition(&f) || follow_in_union(&f) || follow_held(&f))
        return NULL;
    return "the call's result is used in a way that a second call cannot share";
}
