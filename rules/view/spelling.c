/* Reading and renaming calls by their tokens alone, which works in macros and inactive branches as in plain code. */
#include "view/view.h"

#include <string.h>

static bool is_any(const struct token *token, const char *const *words)
{
    for (; *words; words++)
        if (token_is(token, *words))
            return true;
    return false;
}

/* The token before, unless a directive begins or ends between them. */
static const struct token *adjoining(const struct token *token)
{
    const struct token *previous = token && !token->starts_directive ? token_previous(token) : NULL;
    return previous && previous->in_directive == token->in_directive ? previous : NULL;
}

/* A word that an expression can follow: a keyword, or the name of the macro that is being defined. */
static bool leads_expression(const struct token *word)
{
    static const char *const KEYWORDS[] = {"return", "else", "do", "if",  "while",     "switch",
                                           "throw",  "and",  "or", "not", "co_return", NULL};
    return is_any(word, KEYWORDS) || (word->in_directive && token_is(adjoining(word), "define"));
}

static bool is_identifier(const struct token *token)
{
    return token && token->kind == TOKEN_WORD && !leads_expression(token);
}

const char *twin_name(struct pass *pass, const struct token *name)
{
    return arena_printf(pass->arena, "clm%s", span_text(name->span) + strlen("cl"));
}

const char *included_name(const struct token *hash)
{
    if (!hash->starts_directive || !token_is(token_next(hash), "include"))
        return NULL;
    const char *at = hash->span.source->bytes + token_next(hash)->span.end;
    at += strspn(at, " \t");
    at += *at == '"' || *at == '<';
    return arena_copy(hash->span.source->arena, at, strcspn(at, "\">\r\n"));
}

bool names_the_api(const struct token *name)
{
    static const char *const BEFORE[] = {".", "->", "*", "#", "##", NULL}, *const AFTER[] = {"=", "##", NULL};
    const struct token *previous = adjoining(name);
    if (token_is(previous, "::"))
        previous = adjoining(previous);
    /* A macro that stands for a whole statement may leave a word at the end of the line before. */
    bool is_declared =
        is_identifier(previous) &&
        !(g_ascii_isupper(previous->span.source->bytes[previous->span.begin]) &&
          span_line(previous->span).begin != span_line(name->span).begin && !span_is(previous->span, "CL_API_CALL"));
    return !is_declared && !is_any(previous, BEFORE) && !is_any(token_next(name), AFTER);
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

/* The first token of the postfix expression that ends with this one: `layers[i].queue()`. */
static const struct token *postfix_start(const struct token *last)
{
    static const char *const JOINERS[] = {".", "->", "::", NULL};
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
            if (!is_any(adjoining(token), JOINERS))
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

bool has_member_twin(const struct token *name)
{
    const char *section = name->kind == TOKEN_WORD ? support_section_named(name->span) : NULL;
    return section && (g_str_has_prefix(section, "enqueue") || token_is(name, "copy") || token_is(name, "setArg"));
}

static bool rename_free_function(struct pass *pass, struct finding *finding, const struct token *name,
                                 const char *function)
{
    const struct token *open = after_template_arguments(name);
    g_autoptr(GArray) arguments = token_arguments(open);
    struct span whole = qualified_name(name);
    if (!whole.source || !arguments || !has_member_twin(name) || token_is(name, "setArg"))
        return false;
    edit_replace(finding, whole, arena_printf(pass->arena, "clm::%s", function));
    if (!token_is(name, "copy") || arguments->len < 4)
        edit_after(finding, open->span, "cl::CommandQueue::getDefault(), ");
    return true;
}

bool rename_member(struct pass *pass, struct finding *finding, const struct token *name, const char *function)
{
    const struct token *dot = adjoining(name), *open = after_template_arguments(name);
    if (token_is(dot, "template"))
        dot = adjoining(dot);
    if (!token_is(open, "("))
        return false;
    need_support(pass, name->span, function);
    if (!token_is(dot, ".") && !token_is(dot, "->"))
        return rename_free_function(pass, finding, name, function);
    const struct token *last = adjoining(dot), *first = postfix_start(last);
    if (!first)
        return false;

    struct span receiver = span_join(first->span, last->span);
    struct span arguments = {receiver.source, name->span.end, open->span.begin};
    const char *opening =
        arena_printf(pass->arena, "clm::%s%s(%s", function,
                     span_has_word(arguments, "Buffer") ? "" : span_text(arguments), token_is(dot, "->") ? "*" : "");
    bool breaks = span_line(token_next(open)->span).begin != span_line(open->span).begin;
    struct edit *edit = edit_before(finding, receiver, opening);
    edit->side = EDIT_OPENING;
    edit->rank = (int)(open->span.end - receiver.begin);
    edit_replace(finding, (struct span){receiver.source, receiver.end, open->span.end},
                 token_is(token_next(open), ")") ? ""
                 : breaks                        ? ","
                                                 : ", ");
    return true;
}
