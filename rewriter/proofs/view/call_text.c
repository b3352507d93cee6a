#include "proofs/view/call_text.h"

/* The token before, unless a directive begins or ends between them. */
static const struct token *adjoining(const struct token *token)
{
    const struct token *previous = token && !token->starts_directive ? token_previous(token) : NULL;
    return previous && previous->in_directive == token->in_directive ? previous : NULL;
}

/* A word that an expression can follow: a keyword, or the name of the macro that is being defined. */
static bool leads_expression(const struct token *word)
{
    return token_is_any(word, "return else do if while switch throw and or not co_return") ||
           (word->in_directive && token_is(adjoining(word), "define"));
}

static bool is_identifier(const struct token *token)
{
    return token && token->kind == TOKEN_WORD && !leads_expression(token);
}

/* Every function with a twin takes a handle first, so one token or two tell an argument from a parameter. */
static bool is_given_arguments(const struct token *name)
{
    const struct token *first = token_is(token_next(name), "(") ? token_next(token_next(name)) : NULL;
    const struct token *second = first ? token_next(first) : NULL;
    if (!second || token_is_any(first, "cl_command_queue cl_context cl_kernel cl_mem cl_program ) ... ::"))
        return false;
    return first->kind != TOKEN_WORD || token_is_any(second, ", ) . -> [ (");
}

bool names_the_api(const struct token *name)
{
    const struct token *previous = adjoining(name);
    /* The word before may be a macro that stands for a statement, and the `*` a product. */
    if (!token_is_any(previous, ":: . -> # ## define cl_int cl_mem int CL_API_CALL") && is_given_arguments(name))
        return true;
    if (token_is(previous, "::"))
        previous = adjoining(previous);
    /* A macro that stands for a whole statement may leave a word at the end of the line before. */
    bool is_declared =
        is_identifier(previous) &&
        !(g_ascii_isupper(previous->span.source->bytes[previous->span.begin]) &&
          span_line(previous->span).begin != span_line(name->span).begin && !span_is(previous->span, "CL_API_CALL"));
    return !is_declared && !token_is_any(previous, ". -> * # ##") && !token_is_any(token_next(name), "= ##");
}

struct span qualified_name(const struct token *name)
{
    const struct token *first = name;
    while (token_is(adjoining(first), "::")) {
        const struct token *scope = adjoining(adjoining(first));
        if (token_is(scope, "cl") || token_is(scope, "compatibility"))
            first = scope;
        else if (first == name)
            return (struct span){0};
        else
            break;
    }
    return span_join(first->span, name->span);
}

static int angle_nesting(const struct token *token)
{
    return token_is(token, "<") ? 1 : token_is(token, ">") ? -1 : token_is(token, ">>") ? -2 : 0;
}

const struct token *after_template_arguments(const struct token *name)
{
    const struct token *token = token_next(name);
    for (int depth = 0; token && (depth > 0 || token_is(token, "<")) && !token_is(token, ";");) {
        depth += angle_nesting(token);
        token = token_next(token);
    }
    return token;
}

static const struct token *before_template_arguments(const struct token *token)
{
    for (int depth = 0; token && (depth < 0 || angle_nesting(token) < 0); token = adjoining(token))
        depth += angle_nesting(token);
    return token;
}

const struct token *enclosing_callee(const struct token *argument)
{
    const struct token *token = adjoining(argument);
    for (; token && !token_is_any(token, "( ; {"); token = adjoining(token))
        token = token_is_any(token, ") }") ? token_partner(token) : token;
    return token_is(token, "(") ? before_template_arguments(adjoining(token)) : NULL;
}

static const struct token *postfix_start(const struct token *last)
{
    const struct token *first = NULL;
    for (const struct token *token = last; token;) {
        if (token_is(token, ")") || token_is(token, "]")) {
            const struct token *open = token_partner(token), *owner = adjoining(open);
            /* The condition of an `if`, or a macro's parameters, before an expression in parentheses. */
            if (!open || (first && owner && owner->kind == TOKEN_WORD && leads_expression(owner)))
                return first;
            first = open;
            token = before_template_arguments(owner);
        } else if (is_identifier(token)) {
            first = token;
            if (!token_is_any(adjoining(token), ". -> ::"))
                return first;
            const struct token *joiner = adjoining(token);
            token = before_template_arguments(adjoining(joiner));
            first = token_is(joiner, "::") ? joiner : NULL;
        } else {
            break;
        }
    }
    return first;
}

struct span postfix_ending_with(const struct token *last)
{
    const struct token *first = postfix_start(last);
    return first ? span_join(first->span, last->span) : (struct span){0};
}

const struct token *member_operator(const struct token *name)
{
    const struct token *before = adjoining(name);
    if (token_is(before, "template"))
        before = adjoining(before);
    return token_is_any(before, ". ->") ? before : NULL;
}

bool has_member_twin(const struct token *name)
{
    return token_is_any(name,
                        "setArg copy setDestructorCallback enqueueReadBuffer enqueueWriteBuffer enqueueCopyBuffer "
                        "enqueueFillBuffer enqueueReadBufferRect enqueueWriteBufferRect enqueueCopyBufferRect "
                        "enqueueCopyBufferToImage enqueueCopyImageToBuffer enqueueMapBuffer "
                        "enqueueUnmapMemObject enqueueMigrateMemObjects");
}

struct span spelled_call(const struct node *call)
{
    const struct token *name = token_from(call->name.source, call->name.begin);
    const struct token *open = name ? after_template_arguments(name) : NULL;
    const struct token *close = token_is(open, "(") ? token_partner(open) : NULL;
    return close ? span_join(postfix_ending_with(name), close->span) : (struct span){0};
}

GArray *spelled_arguments(const struct token *name)
{
    const struct token *open = name ? after_template_arguments(name) : NULL;
    GArray *arguments = token_is(open, "(") ? token_arguments(open) : NULL;
    for (unsigned i = 0; arguments && i < arguments->len; i++) {
        struct span argument = g_array_index(arguments, struct span, i);
        const struct token *first = argument.source ? token_from(argument.source, argument.begin) : NULL;
        g_autoptr(GArray) operands = token_is(first, "CLM_RANGE") && token_is(token_next(first), "(")
                                         ? token_arguments(token_next(first))
                                         : NULL;
        if (operands && operands->len >= 2)
            g_array_insert_vals(g_array_remove_index(arguments, i), i, operands->data, 2);
    }
    return arguments;
}

struct span spelled_argument(const struct node *call, const struct node *argument)
{
    const struct token *name = token_from(call->name.source, call->name.begin);
    g_autoptr(GArray) arguments = spelled_arguments(name);
    unsigned written = 0;
    for (unsigned i = call_has_receiver(call); i < call_argument_count(call); i++)
        written += !node_is(call_argument_at(call, i), NODE_DEFAULT);
    while (argument->parent != call)
        argument = argument->parent;
    unsigned index = node_position(argument) - 1 - call_has_receiver(call);
    if (!arguments || arguments->len != written || index >= written)
        return (struct span){0};
    return g_array_index(arguments, struct span, index);
}
