/* Takes out statements and declarators. No comment is lost: those inside what goes stay where it stood. */
#include "edit/layout.h"
#include "edit/statement.h"
#include "model/token.h"

#include <string.h>

/* The comments of a span, each followed by `after`; a line comment is always followed by a new line. */
static const char *comments_in(struct span span, const char *after)
{
    g_autoptr(GString) text = g_string_new("");
    const char *new_line = layout_lines(span, layout_indentation(span), "\n");
    size_t count;
    const struct token *tokens = source_tokens(span.source, &count);
    const struct token *previous = token_before(span.source, span.begin);
    for (const struct token *token = previous ? previous : tokens;
         token < tokens + count && token->span.begin < span.end; token++) {
        if (token->kind != TOKEN_COMMENT || token->span.begin < span.begin)
            continue;
        const char *comment = span_text(token->span);
        g_string_append_printf(text, "%s%s", comment, g_str_has_prefix(comment, "//") || !after ? new_line : after);
    }
    return arena_copy(span.source->arena, text->str, text->len);
}

void span_replace_keeping_comments(struct finding *finding, struct span span, const char *text)
{
    edit_replace(finding, span, arena_printf(span.source->arena, "%s%s", comments_in(span, " "), text));
}

void statement_replace(struct finding *finding, struct statement statement, const char *text)
{
    struct span span = statement.span;
    const char *lines = layout_lines(span, layout_indentation(span), text);
    edit_replace(finding, span, arena_printf(span.source->arena, "%s%s", comments_in(span, NULL), lines));
}

void span_delete(struct finding *finding, struct span span)
{
    const char *bytes = span.source->bytes, *comments = comments_in(span, NULL);
    uint32_t end = span.end + (uint32_t)strspn(bytes + span.end, " \t");
    bool ends_line = bytes[end] == '\r' || bytes[end] == '\n';
    if (ends_line && layout_starts_line(span) && !layout_in_directive(span)) {
        const char *indentation = layout_indentation(span);
        int kept = (int)(strlen(comments) - strlen(indentation));
        span.begin = span_line(span).begin;
        span.end = end + (g_str_has_prefix(bytes + end, "\r\n") ? 2 : 1);
        edit_replace(finding, span,
                     *comments ? arena_printf(span.source->arena, "%s%.*s", indentation, kept, comments) : "");
        return;
    }
    while (ends_line && !*comments && strchr(" \t", bytes[span.begin - 1]))
        span.begin--;
    span.end = end;
    if (ends_line && *comments) {
        char *trimmed = g_strchomp(arena_printf(span.source->arena, "%s", comments));
        comments = strchr(" \t", bytes[span.begin - 1]) ? trimmed : arena_printf(span.source->arena, " %s", trimmed);
    }
    edit_replace(finding, span, comments);
}

static bool is_among(const GArray *statements, const struct node *node)
{
    for (unsigned index = 0; index < statements->len; index++)
        if (statement_holds(g_array_index(statements, struct statement, index), node))
            return true;
    return false;
}

/* A label must be followed by a statement, and in C a declaration is none. */
static bool leaves_label_bare(const GArray *statements, struct statement statement)
{
    const struct node *node = statement.first;
    if (!node_is(node->parent, NODE_LABEL) && !node_is(node->parent, NODE_CASE))
        return false;
    while (node_is(node->parent, NODE_LABEL) || node_is(node->parent, NODE_CASE))
        node = node->parent;
    unsigned position = node_position(node) + 1;
    while (position < node->parent->count && is_among(statements, node->parent->children[position]))
        position++;
    const struct node *next = node_child(node->parent, position);
    return !next || next->kind == NODE_DECLARATION || !statement_next(statement).span.source;
}

static int compare_statements(const void *a, const void *b)
{
    return span_compare(((const struct statement *)a)->span, ((const struct statement *)b)->span);
}

/* Only blanks on one line lie between them. */
static bool adjoins(struct span left, struct span right)
{
    return left.source == right.source && left.end + strspn(left.source->bytes + left.end, " \t") == right.begin;
}

void statements_delete(struct finding *finding, const GArray *statements)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)statements);
    g_array_sort(sorted, compare_statements);
    for (unsigned index = 0; index < sorted->len; index++) {
        struct statement statement = g_array_index(sorted, struct statement, index);
        if (statement_is_unbraced(statement)) {
            statement_replace(finding, statement, "{}");
        } else if (leaves_label_bare(sorted, statement)) {
            statement_replace(finding, statement, ";");
        } else {
            while (index + 1 < sorted->len &&
                   adjoins(statement.span, g_array_index(sorted, struct statement, index + 1).span))
                statement.span.end = g_array_index(sorted, struct statement, ++index).span.end;
            span_delete(finding, statement.span);
        }
    }
}

/* A declarator with its stars and its initialiser; no place if a macro spells it. */
static struct span declarator_of(const struct node *variable)
{
    if (!variable->name.source || !span_contains(variable->parent->expansion, variable->name))
        return (struct span){0};
    const struct token *first = token_from(variable->name.source, variable->name.begin), *last = first;
    while (token_is(token_previous(first), "*") || token_is(token_previous(first), "&"))
        first = token_previous(first);
    for (const struct token *next; (next = token_next(last)) && !token_is(next, ",") && !token_is(next, ";");) {
        last = token_is(next, "(") || token_is(next, "{") || token_is(next, "[") ? token_partner(next) : next;
        if (!last || last->span.end > variable->parent->expansion.end)
            return (struct span){0};
    }
    return span_join(first->span, last->span);
}

bool declarators_delete(struct finding *finding, const struct node *declaration, const GPtrArray *variables)
{
    struct span *declarators = ARENA_ARRAY(finding->arena, struct span, declaration->count);
    for (unsigned index = 0; index < declaration->count; index++) {
        declarators[index] = declarator_of(declaration->children[index]);
        if (declaration->place != PLACE_FILE || !declarators[index].source)
            return false;
    }

    bool follows_survivor = false;
    for (unsigned index = 0; index < declaration->count; index++) {
        struct span span = declarators[index];
        if (!list_has(variables, declaration->children[index])) {
            follows_survivor = true;
            continue;
        }
        if (follows_survivor)
            span.begin = declarators[index - 1].end;
        else
            span.end = declarators[index + 1].begin;
        span_replace_keeping_comments(finding, span, "");
    }
    return true;
}
