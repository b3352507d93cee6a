/* Adds to a parameter list and to a body. Long lines are left to layout_tidy, and backslashes to the driver. */
#include "edit/embedding.h"
#include "edit/layout.h"
#include "kernel/abi.h"
#include "kernels/macros.h"
#include "model/directive.h"

#include <string.h>

static bool place_is_in_macro(struct span place)
{
    const struct directive *directive = directive_holding(place);
    return directive && directive->macro;
}

/* The innermost branch that holds a parameter but not the place that its code goes to, or NULL. */
static const struct branch *condition_of(const struct addition *addition, struct span place)
{
    if (addition->is_in_all_variants || addition->parameter.source != place.source || place_is_in_macro(place))
        return NULL;
    const struct branch *branch = branch_around(addition->parameter);
    return branch && !span_contains(branch->code, place) ? branch : NULL;
}

/* Text that repeats the conditions of its parts. Neighbours share a conditional. */
struct fenced {
    GString *text;
    struct span place;
    const struct branch *open;
};

static const struct branch *outer_of(const struct fenced *fenced, const struct branch *branch)
{
    return branch->parent && !span_contains(branch->parent->code, fenced->place) ? branch->parent : NULL;
}

static bool comes_after(const struct branch *later, const struct branch *branch)
{
    while (later && later != branch)
        later = later->earlier;
    return later;
}

/* An #else by itself is the opposite of its #if, which needs no empty branch. */
static bool append_opposite(GString *text, const struct branch *branch)
{
    if (branch->directive->kind != DIRECTIVE_ELSE || branch->earlier->earlier)
        return false;
    const struct directive *first = branch->earlier->directive;
    const struct token *keyword = token_next(first->hash);
    if (token_is(keyword, "if"))
        g_string_append_printf(text, "\n#if !(%s)", span_text(first->operands));
    else
        g_string_append_printf(text, "\n#if%sdef %s", token_is(keyword, "ifdef") ? "n" : "",
                               span_text(first->operands));
    return true;
}

/* Repeats the directives after `from`, or from the #if on, up to a branch's own. */
static void append_directives(GString *text, const struct branch *from, const struct branch *branch)
{
    if (branch == from || (!from && append_opposite(text, branch)))
        return;
    if (branch->earlier)
        append_directives(text, from, branch->earlier);
    g_string_append_printf(text, "\n%s", span_text(branch->directive->span));
}

/* Closes and opens conditionals so that what follows is in a branch; NULL closes them all. */
static void move_to(struct fenced *fenced, const struct branch *branch)
{
    if (fenced->open == branch)
        return;
    if (fenced->open && branch && comes_after(branch, fenced->open)) {
        append_directives(fenced->text, fenced->open, branch);
        fenced->open = branch;
    } else if (fenced->open && (!branch || !branch_is_within(branch, fenced->open))) {
        g_string_append(fenced->text, "\n#endif");
        fenced->open = outer_of(fenced, fenced->open);
        move_to(fenced, branch);
    } else {
        move_to(fenced, outer_of(fenced, branch));
        append_directives(fenced->text, NULL, branch);
        fenced->open = branch;
    }
}

/* The first addition that stands under an #if of the host, or NULL. */
static const struct addition *under_host_condition(const GPtrArray *additions, struct span place)
{
    const struct fenced fenced = {.place = place};
    FOR_EACH (const struct addition *, addition, additions)
        for (const struct branch *level = condition_of(addition, place); level; level = outer_of(&fenced, level))
            for (const struct branch *branch = level; branch; branch = branch->earlier)
                if (embedding_is_fixed(branch->directive->span))
                    return addition;
    return NULL;
}

/* The end of the line after a token, past any comment; or the token's own end if code follows it. */
static struct span after_comments(const struct token *token)
{
    struct span end = span_finish(token->span);
    size_t count;
    const struct token *limit = source_tokens(end.source, &count) + count;
    if (!layout_ends_line(token->span))
        return end;
    while (++token < limit && token->kind == TOKEN_COMMENT &&
           layout_is_one_line(span_join(end, span_start(token->span))))
        end = span_finish(token->span);
    struct span line = span_line(end);
    return end.begin + strspn(end.source->bytes + end.begin, " \t") >= line.end ? span_finish(line) : end;
}

/* The first token of the last parameter, if each stands on a line of its own. */
static const struct token *last_of_column(const struct outline *outline)
{
    const struct token *start = token_next(outline->open);
    int depth = 0;
    for (const struct token *token = start; token && token != outline->close; token = token_next(token)) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth > 0 || !token_is(token, ",") || token->in_directive != outline->open->in_directive)
            continue;
        start = token_next(token);
        if (!layout_starts_line(start->span))
            return NULL;
    }
    if (start && start->starts_directive)
        start = active_next(outline->unit, token_previous(start));
    return start && layout_starts_line(start->span) ? start : NULL;
}

static void insert(const struct addition *addition, struct span at, const char *text)
{
    edit_after(addition->finding, at, text)->rank = 0;
}

/* That of the list's last line, or, if it has only one, up to its first item. */
static const char *list_indentation(const struct outline *outline)
{
    struct span open = outline->open->span, last = active_previous(outline->unit, outline->close)->span;
    return layout_is_one_line(span_join(open, last)) ? layout_padding(open, layout_column(open) + 1)
                                                     : layout_indentation(last);
}

/* Each goes on a line of its own with its comma in front, so that any of them may be left out. */
static void insert_guarded(const struct outline *outline, const GPtrArray *additions)
{
    struct arena *arena = outline->close->span.source->arena;
    const struct addition *first = additions->pdata[0];
    const char *indentation = list_indentation(outline);
    g_autoptr(GString) text = g_string_new(NULL);
    struct fenced fenced = {text, outline->close->span, NULL};
    FOR_EACH (const struct addition *, addition, additions) {
        move_to(&fenced, condition_of(addition, fenced.place));
        g_string_append_printf(text, "\n%s%s%s", indentation, addition->is_shared ? "" : ", ", addition->code);
    }
    bool ends_in_directive = fenced.open;
    move_to(&fenced, NULL);
    const struct token *last = token_previous(outline->close);
    if (ends_in_directive && !layout_ends_line(last->span))
        g_string_append_printf(text, "\n%s", indentation);
    if (embedding_is_fixed(last->span))
        insert(first, span_start(outline->close->span), arena_printf(arena, "%s\n", text->str + 1));
    else
        insert(first, after_comments(last), arena_printf(arena, "%s", text->str));
}

const struct addition *insert_in_list(const struct outline *outline, const GPtrArray *additions)
{
    const struct token *last = token_previous(outline->close), *column = last_of_column(outline);
    bool needs_guards = last->in_directive != outline->close->in_directive;
    FOR_EACH (const struct addition *, addition, additions)
        needs_guards |= condition_of(addition, outline->close->span) != NULL;
    if (needs_guards) {
        const struct addition *failed = under_host_condition(additions, outline->close->span);
        if (!failed)
            insert_guarded(outline, additions);
        return failed;
    }

    struct arena *arena = last->span.source->arena;
    const char *gap = column ? arena_printf(arena, "\n%s", layout_indentation(column->span)) : " ";
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const struct addition *, addition, additions)
        g_string_append_printf(text, "%s%s%s", addition->is_shared ? "" : ",", gap, addition->code);
    struct span end = span_finish(last->span), past_comment = column ? after_comments(last) : end;
    if (span_equal(end, past_comment) || *text->str != ',') {
        insert(additions->pdata[0], past_comment, arena_printf(arena, "%s", text->str));
    } else {
        insert(additions->pdata[0], end, ",");
        insert(additions->pdata[0], past_comment, arena_printf(arena, "%s", text->str + 1));
    }
    return NULL;
}

static bool is_alias(struct span statement)
{
    const char *text = span_text(statement);
    return strstr(text, "_raw + ") && g_str_has_suffix(text, "_offset);");
}

/* A pragma about floating point is only allowed at the very start of a block. It may stand under an #if. */
static const struct token *after_block_pragmas(const struct token *brace)
{
    const struct token *end = brace;
    bool has_pragma = false;
    for (const struct token *last = brace; token_next(last) && token_next(last)->starts_directive;) {
        struct span line = directive_of(token_next(last))->span;
        has_pragma |= directive_starts(token_next(last), DIRECTIVE_PRAGMA) &&
                      (span_has_word(line, "FP_CONTRACT") || span_has_word(line, "STDC") || span_has_word(line, "fp"));
        last = token_before(line.source, line.end);
        if (has_pragma && token_next(last) && branch_around(token_next(last)->span) == branch_around(brace->span))
            end = last, has_pragma = false;
    }
    return end;
}

/* New aliases follow those that an earlier run made. */
static const struct token *end_of_prologue(const struct token *brace)
{
    const struct token *end = brace->in_directive ? brace : after_block_pragmas(brace);
    for (const struct token *token = token_next(end); token && token->in_directive == brace->in_directive;
         token = token_next(token)) {
        if (token_is(token, "{") || token_is(token, "}") ||
            (token_is(token, ";") && !is_alias(span_join(token_next(end)->span, token->span))))
            break;
        if (token_is(token, ";"))
            end = token = token_is(token_next(token), ")") ? token_next(token) : token;
    }
    return end;
}

static struct span head_of(const struct outline *outline)
{
    return layout_starts_line(outline->body->span) ? outline->body->span : outline->open->span;
}

static const char *body_indentation(const struct outline *outline)
{
    const struct token *first = token_next(outline->body);
    while (first && first->in_directive != outline->body->in_directive)
        first = token_next(first);
    if (first && layout_starts_line(first->span) && !token_is(first, "}"))
        return layout_indentation(first->span);
    struct source *source = outline->body->span.source;
    return arena_printf(source->arena, "%s%s", layout_indentation(head_of(outline)), layout_unit(source));
}

/* A body that was written on one line gets lines of its own, as it now has more than one statement. */
static void unfold_body(const struct outline *outline, const struct addition *addition, const char *text,
                        const char *new_line)
{
    struct arena *arena = outline->body->span.source->arena;
    const struct token *end = token_partner(outline->body);
    struct span first_gap = span_join(span_finish(outline->body->span), span_start(token_next(outline->body)->span));
    struct span last_gap = span_join(span_finish(token_previous(end)->span), span_start(end->span));
    edit_replace(addition->finding, first_gap, arena_printf(arena, "%s%s", text, new_line));
    edit_replace(addition->finding, last_gap, arena_printf(arena, "\n%s", layout_indentation(head_of(outline))));
}

/* A string that is on one line stays so. */
static bool can_unfold(const struct outline *outline)
{
    const struct token *end = token_partner(outline->body);
    struct span body = end ? span_join(outline->body->span, end->span) : outline->body->span;
    if (outline->body->in_directive && !layout_continues_directives(body.source))
        return false;
    return end && !body.source->embedding && end != token_next(outline->body) && layout_is_one_line(body) &&
           !strstr(span_text(body), "/*") && end_of_prologue(outline->body) == outline->body;
}

const struct addition *insert_in_body(const struct outline *outline, const GPtrArray *additions)
{
    const struct token *last = end_of_prologue(outline->body);
    struct arena *arena = last->span.source->arena;
    const char *new_line = arena_printf(arena, "\n%s", body_indentation(outline));
    bool unfolds = can_unfold(outline);
    bool has_lines =
        unfolds || (layout_ends_line(last->span) && (!outline->body->in_directive || active_next(NULL, last)));
    g_autoptr(GString) text = g_string_new(NULL);
    const struct addition *failed = under_host_condition(additions, last->span);
    if (failed)
        return failed;
    struct fenced fenced = {text, last->span, NULL};
    FOR_EACH (const struct addition *, addition, additions) {
        bool follows_directive = fenced.open;
        move_to(&fenced, condition_of(addition, fenced.place));
        g_string_append_printf(text, "%s%s", has_lines || follows_directive || fenced.open ? new_line : " ",
                               addition->code);
    }
    bool ends_in_directive = fenced.open;
    move_to(&fenced, NULL);
    if (ends_in_directive && !has_lines)
        g_string_append(text, new_line);
    if (unfolds)
        unfold_body(outline, additions->pdata[0], text->str, new_line);
    else
        insert(additions->pdata[0], has_lines ? after_comments(last) : last->span,
               arena_printf(arena, "%s", text->str));
    return NULL;
}
