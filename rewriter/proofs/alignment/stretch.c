#include "proofs/alignment/stretch.h"
#include "edit/embedding.h"
#include "proofs/alignment/spellings.h"

#include <string.h>

static const struct token *first_token(struct span span)
{
    return token_from(span.source, span.begin);
}

static const struct token *last_token(struct span span)
{
    return token_before(span.source, span.end);
}

static struct span between(const struct token *open, const struct token *close)
{
    return span_join(token_next(open)->span, token_previous(close)->span);
}

bool stretch_is_plain(struct span span)
{
    /* Comments lie among the tokens, but token_next steps over them. */
    FOR_EACH_TOKEN_IN (token, span)
        if (token->starts_directive || (token->span.end < span.end && token[1].kind == TOKEN_COMMENT))
            return false;
    return !embedding_is_fixed(span);
}

void stretch_lvalue(struct rewrite *rewrite, const struct node *spelled)
{
    rewrite->lvalue = rewrite->target = spelled->spelling;
    for (const struct node *outer = spelled->parent; outer->kind == NODE_PAREN; outer = outer->parent) {
        const struct token *open = token_previous(first_token(rewrite->target));
        if (!token_is(open, "(") || outer->place != spelled->place || outer->spelling.begin != open->span.begin)
            break;
        rewrite->target = outer->spelling;
    }
    rewrite->selection = rewrite->target;
}

/* `*(p + i)` has the same parts as `p[i]`. */
static void split_sum(struct rewrite *rewrite)
{
    const struct node *sum = node_unparen(rewrite->access->pointer);
    const struct node *left = node_child(sum, 0), *right = node_child(sum, 1);
    if (sum->kind != NODE_BINARY || sum->op != OP_ADD || left->type->kind != TYPE_POINTER || left->kind == NODE_BINARY)
        return;
    if (macro_around(rewrite->lvalue).source || !span_contains(rewrite->pointer, left->spelling) ||
        !span_contains(rewrite->pointer, right->spelling) || !token_is(token_next(last_token(left->spelling)), "+"))
        return;
    rewrite->pointer = left->spelling;
    rewrite->index = right->spelling;
}

bool stretch_address(struct rewrite *rewrite)
{
    const struct node *lvalue = rewrite->access->node;
    const struct token *first = first_token(rewrite->lvalue), *last = last_token(rewrite->lvalue);
    if (!span_equal(lvalue->spelling, rewrite->lvalue))
        return false;
    if (lvalue->kind == NODE_UNARY && token_is(first, "*")) {
        rewrite->pointer = span_join(token_next(first)->span, last->span);
        split_sum(rewrite);
        return true;
    }
    const struct token *open = token_is(last, "]") ? token_partner(last) : NULL;
    if (lvalue->kind != NODE_INDEX || !open || open <= first || node_child(lvalue, 1)->op == OP_COMMA)
        return false;
    /* C also allows i[p]. */
    if (node_child(lvalue, 0)->expansion.begin > node_child(lvalue, 1)->expansion.begin)
        return false;
    rewrite->pointer = span_join(first->span, token_previous(open)->span);
    rewrite->index = between(open, last);
    return true;
}

static unsigned count_written_swizzles(const struct node *swizzle, const struct token **last)
{
    if (swizzle->kind != NODE_SWIZZLE)
        return 0;
    unsigned count = count_written_swizzles(node_child(swizzle, 0), last);
    const struct token *dot = token_next(*last);
    if (!token_is(dot, ".") || !token_is(token_next(dot), swizzle->text))
        return 0;
    *last = token_next(dot);
    return count + 1;
}

bool stretch_swizzles(struct rewrite *rewrite)
{
    const struct token *last = last_token(rewrite->target);
    if (count_written_swizzles(rewrite->access->selection, &last) != rewrite->access->swizzles)
        return false;
    rewrite->selection = span_join(rewrite->target, last->span);
    rewrite->selects_lanes = true;
    return stretch_is_plain(span_join(last_token(rewrite->target)->span, last->span));
}

bool stretch_arrow(struct rewrite *rewrite)
{
    const struct token *lane = last_token(rewrite->lvalue), *arrow = token_previous(lane);
    if (rewrite->access->swizzles != 1 || !token_is(arrow, "->") || arrow->span.begin <= rewrite->lvalue.begin)
        return false;
    rewrite->pointer = span_join(first_token(rewrite->lvalue)->span, token_previous(arrow)->span);
    rewrite->selects_lanes = true;
    return token_is(lane, rewrite->access->node->text) && stretch_is_plain(rewrite->selection);
}

/* In a macro's body a value ends at a `;` or `,`, at a bracket that it did not open, or with the body. */
static struct span value_in_macro(const struct token *sign)
{
    const struct token *last = NULL;
    for (const struct token *token = token_next(sign); token && token->in_directive; token = token_next(token)) {
        char byte = token->span.source->bytes[token->span.begin];
        if (token->starts_directive || strchr(";,)]}", byte))
            break;
        if (strchr("([{", byte) && !(token = token_partner(token)))
            return (struct span){0};
        last = token;
    }
    return last ? span_join(token_next(sign)->span, last->span) : (struct span){0};
}

static bool is_assignment_sign(const struct token *token)
{
    static const char *const SIGNS[] = {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=", NULL};
    return token && g_strv_contains(SIGNS, span_text(token->span));
}

bool stretch_operation(struct rewrite *rewrite)
{
    const struct node *operation = rewrite->access->operation;
    bool is_prefix = operation->op == OP_PRE_INCREMENT || operation->op == OP_PRE_DECREMENT;
    const struct token *sign =
        is_prefix ? token_previous(first_token(rewrite->selection)) : token_next(last_token(rewrite->selection));
    if (node_is_step(operation) ? !token_is(sign, "++") && !token_is(sign, "--") : !is_assignment_sign(sign))
        return false;
    rewrite->operator_token = sign->span;
    if (node_is_step(operation))
        return stretch_is_plain(is_prefix ? span_join(sign->span, rewrite->selection)
                                          : span_join(rewrite->selection, sign->span));

    const struct node *value = node_child(operation, 1);
    const struct token *start = token_next(sign);
    bool follows = start && value->place != PLACE_NONE && span_contains(value->spelling, start->span);
    rewrite->value = sign->in_directive ? value_in_macro(sign) : follows ? value->spelling : (struct span){0};
    /* An #if right after the value may hold more of it. */
    const struct token *after = rewrite->value.source ? token_next(last_token(rewrite->value)) : NULL;
    bool may_go_on = after && after->starts_directive && !sign->in_directive;
    return rewrite->value.source && !may_go_on && !span_has_directive(rewrite->value) &&
           stretch_is_plain(span_join(rewrite->selection, sign->span));
}

bool stretch_shows_arguments(const struct node *call)
{
    const struct token *name = first_token(call->name), *open = token_next(name);
    g_autoptr(GArray) arguments = token_is(open, "(") ? token_arguments(open) : NULL;
    return arguments && arguments->len == call_argument_count(call) && token_is(name, call->symbol->name) &&
           !span_has_directive(span_join(open->span, token_partner(open)->span));
}
