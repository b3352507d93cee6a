/* Finds statements as they are written, and inserts beside them.
 *
 * Whole lines are inserted at the start of a line, so they never overlap the deletion of a neighbour. Where several
 * insertions meet there, ranks put them in the order of the nesting. */
#include "edit/statement.h"

#include "edit/layout.h"
#include "model/directive.h"
#include "model/inactive_head.h"

#include <string.h>

static bool is_labelled(const struct node *node)
{
    return node_is(node, NODE_LABEL) || node_is(node, NODE_CASE);
}

/* The statement with all the labels before it. */
static struct node *with_labels(struct node *node)
{
    while (is_labelled(node->parent))
        node = node->parent;
    return node;
}

static bool is_body(const struct node *node)
{
    unsigned position = node_position(node);
    switch (node->parent ? node->parent->kind : NODE_UNKNOWN) {
    case NODE_IF:
        return position >= 2;
    case NODE_DO:
        return position == 0;
    case NODE_WHILE:
    case NODE_FOR:
    case NODE_FOR_RANGE:
    case NODE_SWITCH:
    case NODE_CASE:
    case NODE_LABEL:
        return position + 1 == node->parent->count;
    default:
        return node_is(node->parent, NODE_BLOCK);
    }
}

static struct node *body_around(const struct node *node)
{
    while (node && !is_body(node))
        node = node->parent;
    return (struct node *)node;
}

/* A brace ends a statement, but not an expression such as `region = {0, 1}`. */
static struct span with_semicolon(struct span span, const struct node *node)
{
    const struct token *last = token_before(span.source, span.end), *next = token_next(last);
    bool is_open = last && !token_is(last, ";") && (!token_is(last, "}") || node->kind >= NODE_NAME);
    if (is_open && token_is(next, ";") && next->in_directive == last->in_directive)
        span.end = next->span.end;
    return span;
}

static struct node *sibling(const struct node *node, int step)
{
    return node_is(node->parent, NODE_BLOCK) ? node_child(node->parent, node_position(node) + (unsigned)step) : NULL;
}

static bool overlaps(const struct node *node, struct span span)
{
    return node && node->expansion.source == span.source && node->expansion.begin < span.end &&
           span.begin < node->expansion.end;
}

/* Whether its block is written out too, as in a macro argument that is a block or a lambda. */
static bool stands_in_argument(const struct node *node)
{
    return node->place == PLACE_ARGUMENT && node->parent->place == PLACE_ARGUMENT;
}

/* A #pragma of OpenMP or OpenACC governs the one statement after it. */
static bool follows_pragma(struct span span)
{
    const struct directive *directive = directive_of(token_before(span.source, span.begin));
    return directive && directive->kind == DIRECTIVE_PRAGMA &&
           token_is_any(token_from(span.source, directive->operands.begin), "omp acc");
}

struct statement statement_of(const struct node *node)
{
    struct node *first = body_around(node);
    for (; first; first = body_around(first->parent)) {
        if (stands_in_argument(first))
            return (struct statement){with_semicolon(first->spelling, first), first, first};
        if (first->parent->expansion.begin != first->expansion.begin)
            break;
    }
    if (!first || !first->expansion.source)
        return (struct statement){0};

    struct statement statement = {with_semicolon(first->expansion, first), first, first};
    while (overlaps(sibling(statement.first, -1), statement.span))
        statement.first = sibling(statement.first, -1);
    while (overlaps(sibling(statement.last, 1), statement.span))
        statement.last = sibling(statement.last, 1);
    statement.span = with_semicolon(span_join(statement.first->expansion, statement.last->expansion), statement.last);

    /* Braces around a body that an #if chooses would hold in one branch only. */
    const struct token *head = token_before(statement.span.source, statement.span.begin);
    if ((statement_is_unbraced(statement) && head && head->in_directive) || follows_pragma(statement.span) ||
        inactive_head_before(statement.first) == HEAD_OF_STATEMENT)
        return (struct statement){0};

    /* A macro that expands to several statements spills out of an unbraced body or a label. */
    const struct node *after = node_after(statement.last, node_function(first));
    if (overlaps(after, statement.span) && after->kind != NODE_EMPTY)
        return (struct statement){0};
    return statement;
}

struct statement statement_in_definition(const struct node *node)
{
    struct node *body = body_around(node);
    while (body && body->place != PLACE_MACRO && body->place != PLACE_FILE)
        body = body_around(body->parent);
    if (!body || body->place != PLACE_MACRO)
        return (struct statement){0};
    struct span span = with_semicolon(body->spelling, body);
    const struct token *last = token_before(span.source, span.end);
    bool is_closed = token_is(last, ";") || token_is(last, "}");
    bool has_room = body->parent->place == PLACE_MACRO && span_contains(body->parent->spelling, span);
    return is_closed && has_room ? (struct statement){span, body, body} : (struct statement){0};
}

static struct statement neighbour(struct statement statement, struct node *node)
{
    if (!node)
        return (struct statement){0};
    bool in_definition = layout_in_directive(statement.span);
    struct statement other = in_definition ? statement_in_definition(node) : statement_of(node);
    if (!statement_holds(other, node) || other.span.source != statement.span.source)
        return (struct statement){0};
    struct span gap = {other.span.source, MIN(statement.span.end, other.span.end),
                       MAX(statement.span.begin, other.span.begin)};
    return gap.begin > gap.end || (!in_definition && span_has_directive(gap)) ? (struct statement){0} : other;
}

struct statement statement_next(struct statement statement)
{
    return neighbour(statement, statement.last ? sibling(with_labels(statement.last), 1) : NULL);
}

struct statement statement_previous(struct statement statement)
{
    return neighbour(statement, statement.first ? sibling(statement.first, -1) : NULL);
}

bool statement_holds(struct statement statement, const struct node *node)
{
    if (!statement.first)
        return false;
    while (node && node->parent != statement.first->parent)
        node = node->parent;
    return node && (node == statement.first || (node_position(node) > node_position(statement.first) &&
                                                node_position(node) <= node_position(statement.last)));
}

struct node *statement_step(struct statement statement, const struct node *node)
{
    struct node *next = node_next(node, statement.first->parent);
    return statement_holds(statement, next) ? next : NULL;
}

bool statement_is_unbraced(struct statement statement)
{
    return !node_is(with_labels(statement.first)->parent, NODE_BLOCK);
}

bool statement_leaves(const struct node *statement)
{
    statement = node_bare(statement);
    switch (statement ? statement->kind : NODE_EMPTY) {
    case NODE_GOTO:
    case NODE_RETURN:
    case NODE_THROW:
    case NODE_BREAK:
    case NODE_CONTINUE:
        return true;
    case NODE_CALL:
        return statement->symbol && statement->symbol->is_noreturn;
    case NODE_IF:
        return statement_leaves(statement->children[2]) && statement_leaves(statement->children[3]);
    case NODE_DO:
        FOR_EACH_NODE (inner, statement)
            if (inner->kind == NODE_BREAK || inner->kind == NODE_CONTINUE)
                return false;
        return statement_leaves(statement->children[0]);
    case NODE_BLOCK:
        for (unsigned index = statement->count; index-- > 0;)
            if (statement->children[index]->kind != NODE_EMPTY)
                return statement_leaves(statement->children[index]);
        return false;
    default:
        return false;
    }
}

/* Ranks of insertions that meet: what follows a statement, inner first; then what precedes one, outer first. */
enum { RANK_TEXT, RANK_BRACE, RANKS };

static int rank_of(struct statement statement, bool is_before, int kind)
{
    int depth = 0;
    for (const struct node *node = statement.first; node; node = node->parent)
        depth++;
    return is_before ? depth * RANKS - kind : kind - depth * RANKS;
}

static void write_at(struct finding *finding, struct span span, const char *text, int rank)
{
    struct edit *edit = edit_replace(finding, span, text);
    edit->side = EDIT_PLAIN;
    edit->rank = rank;
}

static bool has_edit(const struct finding *finding, struct span span, const char *text)
{
    FOR_EACH (struct edit *, edit, finding->edits)
        if (span_equal(edit->span, span) && strcmp(edit->text, text) == 0)
            return true;
    return false;
}

static void write_once(struct finding *finding, struct span span, const char *text, int rank)
{
    if (!has_edit(finding, span, text))
        write_at(finding, span, text, rank);
}

/* The start of the line after a statement that ends its own, past any comment that trails it. */
static struct span line_after(struct span span)
{
    const char *bytes = span.source->bytes, *at = bytes + span.end;
    while (at += strspn(at, " \t"), g_str_has_prefix(at, "/*") && strstr(at + 2, "*/"))
        at = strstr(at + 2, "*/") + 2;
    const char *end = strchr(at, '\n');
    const struct token *next = token_from(span.source, span.end);
    uint32_t offset = end ? (uint32_t)(end + 1 - bytes) : span.source->size;
    return (struct span){end && next && next->span.begin >= offset ? span.source : NULL, offset, offset};
}

/* Whether what is added gets lines of its own. Otherwise it joins the statement's line. */
static bool has_own_lines(struct statement statement)
{
    if (!layout_ends_line(statement.span))
        return false;
    if (layout_starts_line(statement.span))
        return true;
    return layout_is_one_line(statement.span) && !layout_in_directive(statement.span) &&
           !token_is(token_before(statement.span.source, statement.span.begin), "{");
}

/* The indentation of the `if`, `else` or loop that a statement is the body of. */
static const char *head_indentation(struct statement statement)
{
    const struct token *head = token_before(statement.span.source, statement.span.begin);
    const struct token *open = token_is(head, ")") ? token_partner(head) : NULL;
    return layout_indentation(open ? open->span : head ? head->span : statement.span);
}

static const char *indentation_of(struct statement statement)
{
    struct source *source = statement.span.source;
    if (layout_starts_line(statement.span) ||
        (!statement_is_unbraced(statement) && !is_labelled(statement.first->parent)))
        return layout_indentation(statement.span);
    return arena_printf(source->arena, "%s%s", head_indentation(statement), layout_unit(source));
}

static const char *on_one_line(struct span at, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchug(*line);
    return arena_adopt(at.source->arena, g_strjoinv(" ", lines), g_free);
}

/* The place and text that put lines after a statement. */
static struct span lines_after(struct statement statement, const char *indentation, const char **text)
{
    struct arena *arena = statement.span.source->arena;
    struct span next_line = line_after(statement.span);
    if (!has_own_lines(statement)) {
        *text = arena_printf(arena, " %s", on_one_line(statement.span, *text));
    } else if (layout_in_directive(statement.span) || !next_line.source) {
        *text = layout_lines(statement.span, indentation, arena_printf(arena, "\n%s", *text));
    } else {
        *text = arena_printf(arena, "%s%s\n", indentation, layout_lines(statement.span, indentation, *text));
        return next_line;
    }
    return span_finish(statement.span);
}

static void open_brace(struct finding *finding, struct statement statement)
{
    struct span span = statement.span;
    struct arena *arena = span.source->arena;
    const struct token *head = token_before(span.source, with_labels(statement.first) == statement.first
                                                             ? span.begin
                                                             : with_labels(statement.first)->expansion.begin);
    int rank = rank_of(statement, true, RANK_BRACE);
    bool breaks = has_own_lines(statement) && layout_breaks_before_braces(span.source);
    if (breaks && layout_starts_line(span) && !head->in_directive && line_after(head->span).source)
        write_once(finding, line_after(head->span), arena_printf(arena, "%s{\n", head_indentation(statement)), rank);
    else
        write_once(finding, span_finish(head->span),
                   breaks ? layout_lines(span, head_indentation(statement), "\n{") : " {", rank);

    if (has_own_lines(statement) && !layout_starts_line(span)) {
        struct span gap = span_start(span);
        while (strchr(" \t", span.source->bytes[gap.begin - 1]))
            gap.begin--;
        write_once(finding, gap, layout_lines(span, indentation_of(statement), "\n"), rank);
    }
}

static void close_brace(struct finding *finding, struct statement statement)
{
    struct span span = statement.span;
    const struct token *next = token_from(span.source, span.end);
    const struct node *owner = with_labels(statement.first)->parent;
    bool continues =
        (owner->kind == NODE_IF && token_is(next, "else") && with_labels(statement.first) == owner->children[2]) ||
        owner->kind == NODE_DO;
    const char *text = "}";
    if (continues && next && has_own_lines(statement) && !layout_breaks_before_braces(span.source) &&
        !span_has_directive((struct span){span.source, span.end, next->span.begin})) {
        write_once(finding, span_start(next->span), "} ", 0);
        return;
    }
    struct span at = lines_after(statement, head_indentation(statement), &text);
    write_once(finding, at, text, rank_of(statement, false, RANK_BRACE));
}

static void make_room(struct finding *finding, struct statement statement)
{
    if (!statement_is_unbraced(statement))
        return;
    open_brace(finding, statement);
    close_brace(finding, statement);
}

void statement_insert_before(struct finding *finding, struct statement statement, const char *text)
{
    struct span span = statement.span, at = span_start(span);
    struct arena *arena = span.source->arena;
    const char *indentation = indentation_of(statement);
    make_room(finding, statement);
    if (layout_starts_line(span) && !layout_in_directive(span)) {
        at = span_start(span_line(span));
        text = arena_printf(arena, "%s%s\n", indentation, layout_lines(span, indentation, text));
    } else if (has_own_lines(statement)) {
        text = layout_lines(span, indentation, arena_printf(arena, "%s\n", text));
    } else {
        text = arena_printf(arena, "%s ", on_one_line(span, text));
    }
    write_at(finding, at, text, rank_of(statement, true, RANK_TEXT));
}

void statement_insert_after(struct finding *finding, struct statement statement, const char *text)
{
    make_room(finding, statement);
    struct span at = lines_after(statement, indentation_of(statement), &text);
    write_at(finding, at, text, rank_of(statement, false, RANK_TEXT));
}

/* Whether control may enter a block at a label that follows a statement, from a place outside that stretch. */
static bool is_jumped_over(struct statement statement)
{
    const struct node *block = statement.first->parent;
    struct statement rest = {.first = statement.first, .last = block->children[block->count - 1]};
    FOR_EACH_NODE (node, node_function(block)) {
        const struct node *from = node, *to = node;
        if (node->kind == NODE_GOTO)
            to = node->symbol ? node->symbol->definition : NULL;
        else if (node->kind == NODE_CASE)
            while (from && from->kind != NODE_SWITCH)
                from = from->parent;
        if (!to || (statement_holds(rest, to) && !statement_holds(rest, from)))
            return true;
    }
    return false;
}

bool statement_admits_declaration(struct statement statement)
{
    const struct node *before = sibling(statement.first, -1);
    if (is_labelled(statement.first->parent) ||
        (before && before->kind != NODE_DECLARATION && unit_declares_first(before->unit)))
        return false;
    return statement_is_unbraced(statement) || statement.first->unit->language != LANGUAGE_CXX ||
           !is_jumped_over(statement);
}

bool statement_admits_sequel(struct statement statement)
{
    return !node_is(sibling(statement.last, 1), NODE_DECLARATION) || !unit_declares_first(statement.last->unit);
}

bool statement_declare_first(struct finding *finding, const struct node *inside, const char *text)
{
    const struct node *function = node_function(inside), *block = NULL;
    for (const struct node *node = inside; node && node != function; node = node->parent) {
        if (node->kind == NODE_BLOCK && node->place == PLACE_FILE &&
            node->spelling.source->bytes[node->spelling.begin] == '{')
            block = node;
        if (node_is_statement(node) && follows_pragma(node->expansion))
            break;
    }
    if (!block)
        return false;

    struct span brace = token_from(block->spelling.source, block->spelling.begin)->span;
    struct arena *arena = brace.source->arena;
    struct span at = layout_ends_line(brace) ? line_after(brace) : (struct span){0};
    const char *indentation = layout_indentation(block->count ? block->children[0]->expansion : brace);
    if (at.source)
        write_once(finding, at, arena_printf(arena, "%s%s\n", indentation, text), 0);
    else
        write_once(finding, span_finish(brace), arena_printf(arena, " %s", text), 0);
    return true;
}
