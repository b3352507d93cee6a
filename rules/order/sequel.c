/* What becomes of the unmap's status decides the form. Each `write_` function knows one:
 *
 *     CHECK(unmap);  err |= unmap;    the statement again around each call
 *     err = unmap;                    if (err == CL_SUCCESS) { err = call; ... }
 *     return unmap;                   the status is held in a variable, then as above
 *     if (unmap != CL_SUCCESS) ...    the calls go where success leads
 *     unmap;                          the calls, if there is an event */
#include "order/sequel.h"

#include "edit/layout.h"
#include "facts/status/failed_call.h"
#include "facts/status/quiet.h"
#include "facts/status/status.h"
#include "model/known_call.h"
#include "model/token.h"
#include "order/dialect.h"
#include "proofs/insertion/availability.h"

struct sequel sequel_begin(struct pass *pass, struct finding *finding, const struct node *unmap)
{
    return (struct sequel){.pass = pass, .finding = finding, .unmap = unmap, .statement = statement_of(unmap)};
}

void sequel_add(struct sequel *sequel, const char *call)
{
    g_assert(sequel->call_count < MAX_SEQUEL_CALLS);
    sequel->calls[sequel->call_count++] = call;
}

void write_argument(struct finding *finding, const struct node *argument, const char *text)
{
    if (argument->kind != NODE_DEFAULT) {
        span_replace_keeping_comments(finding, argument->spelling, text);
        return;
    }
    const struct node *call = argument->parent;
    for (unsigned i = node_position(argument) - 1; call->children[i]->kind == NODE_DEFAULT; i--) {
        bool is_range = type_is_class(call_parameter_type(call, i - 1), "cl::NDRange");
        text = arena_printf(finding->arena, "%s, %s", is_range ? "cl::NullRange" : null_pointer(call), text);
    }
    const struct token *close = token_before(call->spelling.source, call->spelling.end);
    edit_after(finding, token_previous(close)->span, arena_printf(finding->arena, ", %s", text));
}

bool sequel_can_take_event(const struct node *unmap)
{
    const struct node *event = call_argument(unmap, ROLE_EVENT);
    if (!event || !expression_is_written(unmap) || !span_contains(unmap->spelling, unmap->name))
        return false;
    return event->kind == NODE_DEFAULT || (expression_is_written(event) &&
                                           (node_is_null(event) || !node_has_effects(event) || node_address_of(event)));
}

/* `switch (0) case 0: default:`, with which GoogleTest's macros start. */
static bool is_always_entered(const struct node *body)
{
    while (body->kind == NODE_CASE && body->children[0]->kind != NODE_EMPTY)
        body = body->children[1];
    return body->kind == NODE_CASE;
}

/* Whether `whole` may be run without `part`. */
static bool may_be_skipped(const struct node *part, const struct node *whole)
{
    for (const struct node *outer; part != whole && (outer = part->parent) != whole->parent; part = outer) {
        bool chooses = outer->kind == NODE_CHOICE || outer->kind == NODE_WHILE || outer->kind == NODE_FOR ||
                       outer->kind == NODE_FOR_RANGE || (outer->kind == NODE_SWITCH && !is_always_entered(part)) ||
                       (outer->kind == NODE_BINARY && (outer->op == OP_AND || outer->op == OP_OR));
        if (outer->kind == NODE_IF ? node_position(part) > 1 : chooses && node_position(part))
            return true;
    }
    return false;
}

bool sequel_may_be_skipped(const struct sequel *sequel)
{
    return may_be_skipped(sequel->unmap, sequel->statement.first);
}

static bool steps_something(const struct node *expression)
{
    FOR_EACH_NODE (node, expression)
        if (node->kind == NODE_ASSIGN || node_is_step(node) ||
            (node->kind == NODE_CALL && !(node->symbol && node->symbol->is_system)))
            return true;
    return false;
}

/* Returns whether it stands at the start of the function, where a loop does not set it afresh. */
static bool declare(struct sequel *sequel, const char *declaration, bool *is_done)
{
    bool is_near = statement_admits_declaration(sequel->statement);
    if (is_near)
        statement_insert_before(sequel->finding, sequel->statement, declaration);
    *is_done = is_near || statement_declare_first(sequel->finding, sequel->unmap, declaration);
    return !is_near;
}

/* What gives the new event to whoever asked the unmap for it: through a pointer that may be null, or by address. */
static const char *hand_over(const struct sequel *sequel, const struct node *argument, const char *event,
                             const char *otherwise)
{
    struct arena *arena = sequel->pass->arena;
    const char *unit = layout_unit(sequel->statement.span.source), *pointer = layout_copy(argument->spelling);
    const struct node *target = node_address_of(argument);
    if (target)
        return arena_printf(arena, "%s = %s;", layout_copy(target->spelling), event);
    bool is_name = node_unparen(argument)->kind == NODE_NAME || node_unparen(argument)->kind == NODE_MEMBER;
    const char *store =
        arena_printf(arena, is_name ? "if (%s)\n%s*%s = %s;" : "if (%s)\n%s*(%s) = %s;", pointer, unit, pointer, event);
    return otherwise ? arena_printf(arena, "%s\nelse\n%s%s", store, unit, otherwise) : store;
}

static bool is_unwanted(const struct node *event)
{
    return event->kind == NODE_DEFAULT || node_is_null(event);
}

/* A wait list of the bindings is a vector, so the event is made inside one. */
static bool take_binding_event(struct sequel *sequel, const struct node *argument)
{
    struct arena *arena = sequel->pass->arena;
    const char *list = name_fresh(sequel->pass->names, sequel->unmap, "unmapped"),
               *event = arena_printf(arena, "%s[0]", list);
    bool is_declared;
    declare(sequel, arena_printf(arena, "std::vector<cl::Event> %s(1);", list), &is_declared);
    write_argument(sequel->finding, argument, arena_printf(arena, "&%s", event));
    sequel->wait_list = arena_printf(arena, "&%s", list);
    sequel->host_wait = arena_printf(arena, "%s.wait()", event);
    sequel->opening = is_unwanted(argument) ? NULL : hand_over(sequel, argument, event, NULL);
    return is_declared;
}

static bool make_event(struct sequel *sequel, const struct node *argument)
{
    struct arena *arena = sequel->pass->arena;
    const char *event = sequel->own_event = name_fresh(sequel->pass->names, sequel->unmap, "unmapped"),
               *null = null_pointer(argument);
    const char *release = arena_printf(arena, "clReleaseEvent(%s);", event);
    bool is_declared;
    bool is_far = declare(sequel, arena_printf(arena, "cl_event %s = %s;", event, null), &is_declared);
    write_argument(sequel->finding, argument, arena_printf(arena, "&%s", event));
    sequel->wait_list = arena_printf(arena, "1, &%s", event);
    sequel->closing = is_unwanted(argument) ? release : hand_over(sequel, argument, event, release);
    if (is_far)
        sequel->closing = arena_printf(arena, "%s\n%s = %s;", sequel->closing, event, null);
    return is_declared;
}

bool sequel_take_event(struct sequel *sequel)
{
    const struct node *argument = call_argument(sequel->unmap, ROLE_EVENT);
    if (!sequel->statement.span.source || !sequel_can_take_event(sequel->unmap))
        return false;
    if (call_is_binding(sequel->unmap))
        return take_binding_event(sequel, argument);
    bool is_given = (node_address_of(argument) || argument->type->kind == TYPE_ARRAY) && !steps_something(argument);
    if (is_given)
        sequel->wait_list = arena_printf(sequel->pass->arena, "1, %s", layout_copy(argument->spelling));
    else if (!make_event(sequel, argument))
        return false;
    sequel->host_wait = arena_printf(sequel->pass->arena, "clWaitForEvents(%s)", sequel->wait_list);
    return true;
}

static void add_line(GString *lines, const char *text)
{
    if (text)
        g_string_append_printf(lines, "%s%s", lines->len ? "\n" : "", text);
}

static const char *under_condition(const struct sequel *sequel, const char *condition, const char *body)
{
    struct source *source = sequel->statement.span.source;
    const char *unit = layout_unit(source);
    g_auto(GStrv) lines = g_strsplit(body, "\n", -1);
    g_autofree char *separator = g_strconcat("\n", unit, NULL), *indented = g_strjoinv(separator, lines);
    if (!lines[1])
        return arena_printf(sequel->pass->arena, "if (%s)\n%s%s", condition, unit, indented);
    return arena_printf(sequel->pass->arena, "if (%s)%s{\n%s%s\n}", condition,
                        layout_breaks_before_braces(source) ? "\n" : " ", unit, indented);
}

/* All the statements. With a `status`, each call runs only if the one before succeeded, and leaves its own there. */
static const char *body_text(const struct sequel *sequel, const char *status)
{
    struct arena *arena = sequel->pass->arena;
    g_autoptr(GString) lines = g_string_new(NULL);
    add_line(lines, sequel->opening);
    for (unsigned i = 0; i < sequel->call_count; i++) {
        const char *line = status ? arena_printf(arena, "%s = %s;", status, sequel->calls[i])
                                  : arena_printf(arena, "%s;", sequel->calls[i]);
        add_line(lines,
                 status && i ? under_condition(sequel, arena_printf(arena, "%s == CL_SUCCESS", status), line) : line);
    }
    add_line(lines, sequel->closing);
    return arena_copy(arena, lines->str, lines->len);
}

static const char *on_success(const struct sequel *sequel, const char *status)
{
    return under_condition(sequel, arena_printf(sequel->pass->arena, "%s == CL_SUCCESS", status),
                           body_text(sequel, status));
}

const char *sequel_if_made(const struct sequel *sequel, const char *text)
{
    return sequel->own_event ? under_condition(sequel, sequel->own_event, text) : text;
}

static bool is_whole_statement(const struct sequel *sequel, const struct node *node)
{
    return node && node_bare(sequel->statement.first) == node && sequel->statement.first == sequel->statement.last &&
           node->place == PLACE_FILE;
}

static bool write_after_assignment(const struct sequel *sequel)
{
    const struct node *user = node_user(sequel->unmap);
    const char *status = NULL;
    if (node_is(user, NODE_ASSIGN) && user->op == OP_NONE && is_whole_statement(sequel, user) &&
        !node_has_effects(user->children[0]))
        status = layout_copy(user->children[0]->spelling);
    else if (node_is(user, NODE_VARIABLE) && is_whole_statement(sequel, user->parent) && !user->type->is_const)
        status = user->symbol->name;
    /* In C89 the calls wait until the declarations are over, if those do nothing. */
    struct statement last = sequel->statement;
    while (status && !statement_admits_sequel(last)) {
        last = statement_next(last);
        status = last.span.source && !node_has_effects(last.first) ? status : NULL;
    }
    if (status)
        statement_insert_after(sequel->finding, last, on_success(sequel, status));
    return status != NULL;
}

/* The head of the statement moves down, and the unmap stays where it is: other rules may be editing it. */
static bool write_with_held_status(const struct sequel *sequel)
{
    const struct node *result = sequel->statement.first;
    struct span whole = sequel->statement.span, call = sequel->unmap->spelling;
    if (result->kind != NODE_RETURN || !is_whole_statement(sequel, result) || sequel->unmap->place != PLACE_FILE ||
        !statement_admits_declaration(sequel->statement))
        return false;
    FOR_EACH_NODE (node, result)
        if (!node_within(node, sequel->unmap) && !node_within(sequel->unmap, node) && node_has_effects(node))
            return false;
    if (sequel_may_be_skipped(sequel))
        return false;

    struct arena *arena = sequel->pass->arena;
    struct span head = {whole.source, whole.begin, call.begin}, tail = {whole.source, call.end, whole.end};
    const char *status = name_fresh(sequel->pass->names, sequel->unmap, "status");
    statement_insert_after(
        sequel->finding, sequel->statement,
        arena_printf(arena, "%s\n%s%s%s", on_success(sequel, status), layout_copy(head), status, layout_copy(tail)));
    span_replace_keeping_comments(sequel->finding, head, arena_printf(arena, "cl_int %s = ", status));
    if (!span_is(tail, ";"))
        span_replace_keeping_comments(sequel->finding, tail, ";");
    return true;
}

/* Whether an outcome of a condition shows that the unmap in it was called. */
static bool shows_call(const struct node *condition, bool outcome, const struct node *unmap)
{
    condition = node_unparen(condition);
    if (condition->kind == NODE_UNARY && condition->op == OP_NOT)
        return shows_call(condition->children[0], !outcome, unmap);
    if (condition->kind != NODE_BINARY || (condition->op != OP_AND && condition->op != OP_OR))
        return !may_be_skipped(unmap, condition);
    return outcome == (condition->op == OP_AND) &&
           shows_call(condition->children[node_within(unmap, condition->children[1])], outcome, unmap);
}

static bool write_after_condition(const struct sequel *sequel)
{
    const struct node *choice = sequel->statement.first;
    bool outcome;
    if (!outcome_on_success(sequel->pass->project, choice->children[1], &outcome))
        return false;
    const struct node *success = choice->children[outcome ? 2 : 3], *failure = choice->children[outcome ? 3 : 2];
    const struct node *first = success->kind == NODE_BLOCK   ? node_child(success, 0)
                               : success->kind == NODE_EMPTY ? NULL
                                                             : success;
    const char *body = body_text(sequel, NULL);
    bool has_run = !sequel_may_be_skipped(sequel) || shows_call(choice->children[1], outcome, sequel->unmap);
    enum operator_kind joint = node_unparen(choice->children[1])->op;
    bool is_sure = has_run && joint != (outcome ? OP_OR : OP_AND) && (first || statement_leaves(failure));
    if (!is_sure && !sequel->own_event && (!has_run || (sequel->wait_list && !call_is_binding(sequel->unmap))))
        return false;
    if (first && !statement_of(first).span.source)
        return false;
    if (first)
        statement_insert_before(sequel->finding, statement_of(first), is_sure ? body : sequel_if_made(sequel, body));
    else
        statement_insert_after(sequel->finding, sequel->statement, is_sure ? body : sequel_if_made(sequel, body));
    return true;
}

bool sequel_is_checked(const struct sequel *sequel)
{
    if (call_is_binding(sequel->unmap) && is_whole_statement(sequel, sequel->unmap))
        return bindings_throw(sequel->unmap->unit);
    if (sequel->unmap->place != PLACE_ARGUMENT || sequel->statement.first->kind == NODE_RETURN)
        return false;
    for (const struct node *node = sequel->unmap; statement_holds(sequel->statement, node);
         node = node_next(node, sequel->statement.first->parent))
        if (statement_leaves(node))
            return true;
    return false;
}

static bool follow(const struct sequel *sequel, const char *call)
{
    struct follower follower = {.call = sequel->unmap,
                                .text = call,
                                .success = SUCCESS_ZERO,
                                .project = sequel->pass->project,
                                .is_quiet = is_quiet_on_success};
    return expression_is_written(sequel->unmap) && !statement_follow(sequel->pass->names, sequel->finding, follower);
}

static bool write_alike(const struct sequel *sequel)
{
    bool is_optional = sequel_may_be_skipped(sequel);
    if (statement_leaves(sequel->statement.last) || !statement_admits_sequel(sequel->statement) ||
        (is_optional && !sequel->own_event))
        return false;
    if (is_optional || is_whole_statement(sequel, sequel->unmap) || sequel->statement.first->kind == NODE_DECLARATION) {
        statement_insert_after(sequel->finding, sequel->statement, sequel_if_made(sequel, body_text(sequel, NULL)));
        return true;
    }
    if (sequel->opening)
        statement_insert_after(sequel->finding, sequel->statement, sequel->opening);
    for (unsigned i = 0; i < sequel->call_count; i++) {
        if (follow(sequel, sequel->calls[i]))
            continue;
        /* An unmap that has failed makes no event, and a wait for that would fail before the program sees why. */
        if (sequel->wait_list && !sequel_is_checked(sequel)) {
            statement_insert_after(sequel->finding, sequel->statement, sequel_if_made(sequel, body_text(sequel, NULL)));
            return sequel->own_event != NULL;
        }
        statement_insert_after(sequel->finding, sequel->statement,
                               checked_like_neighbours(sequel->pass->project, sequel->unmap, sequel->calls[i]));
    }
    if (sequel->closing)
        statement_insert_after(sequel->finding, sequel->statement,
                               sequel_is_checked(sequel) ? sequel->closing : sequel_if_made(sequel, sequel->closing));
    return true;
}

bool sequel_write(struct sequel *sequel)
{
    if (!sequel->statement.span.source)
        return false;
    if (sequel->call_count == 1 && !sequel->opening && !sequel->closing && follow(sequel, sequel->calls[0]))
        return true;
    const struct node *statement = sequel->statement.first;
    bool is_written = statement->place == PLACE_FILE && !span_equal(statement->expansion, sequel->unmap->expansion);
    const struct token *keyword = token_from(sequel->statement.span.source, sequel->statement.span.begin);
    if (is_written && token_is(keyword, "if"))
        return write_after_condition(sequel);
    if (token_is(keyword, "while") || token_is(keyword, "for") || token_is(keyword, "do") ||
        token_is(keyword, "switch"))
        return false;
    return write_after_assignment(sequel) || write_with_held_status(sequel) || write_alike(sequel);
}
