/* Spells the local that stands in for a parameter:
 *
 *     __global const uchar *src = (__global const uchar *)((__global const char *)src_raw + src_offset);
 *
 * The type is copied from the parameter as its author wrote it, less `restrict` and attributes. Where it cannot be
 * copied, because a macro or the host supplies it, `__typeof__` names it. */
#include "edit/embedding.h"
#include "kernel/abi.h"
#include "kernels/signatures.h"
#include "proofs/alignment/spaces.h"

#include <string.h>

/* A declaration around its name: `__global float (*` `rows` `)[4]`. */
struct declarator {
    const char *before, *after;
    bool is_const; /* the pointer itself */
    bool has_short_keywords;
    const char *space; /* a macro to spell in place of `__global`, or NULL */
    bool points_to_const, points_to_volatile;
};

static bool ends_parameter(const struct outline *outline, const struct token *token, int depth)
{
    return !token || token == outline->open || token == outline->close || (depth <= 0 && token_is(token, ","));
}

/* The tokens of the parameter, without attributes; false if the name is not directly in the list. */
static bool gather_tokens(const struct outline *outline, const struct token *name, GPtrArray *tokens)
{
    if (!span_contains(span_join(outline->open->span, outline->close->span), name->span))
        return false;
    int depth = 0;
    for (const struct token *token = active_next(outline->unit, outline->open);;
         token = active_next(outline->unit, token)) {
        token = skip_attributes(token);
        if (ends_parameter(outline, token, depth) && (list_has(tokens, name) || !token_is(token, ",")))
            return list_has(tokens, name);
        depth += token_is(token, "(") - token_is(token, ")");
        if (token == name && depth > 0 && !token_is(token_next(token), ")"))
            return false;
        if (ends_parameter(outline, token, depth))
            g_ptr_array_set_size(tokens, 0);
        else
            g_ptr_array_add(tokens, (void *)token);
    }
}

/* Tokens [begin, end) on one line; NULL if the host supplies one that cannot be repeated. */
static const char *copy_tokens(struct arena *arena, const GPtrArray *tokens, unsigned begin, unsigned end)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = begin; i < end; i++) {
        const struct token *token = tokens->pdata[i], *previous = i > begin ? tokens->pdata[i - 1] : NULL;
        const char *copy = embedding_copy(token->span);
        if (!copy)
            return NULL;
        g_string_append_printf(text, "%s%s", previous && previous->span.end < token->span.begin ? " " : "", copy);
    }
    return arena_copy(arena, text->str, text->len);
}

static bool is_restrict(const struct token *token)
{
    return token->kind == TOKEN_WORD && strcasestr(span_text(token->span), "restrict");
}

/* `float a[][4]` is `float (*a)[4]`. */
static bool read_array(struct arena *arena, const GPtrArray *tokens, unsigned name, struct declarator *declarator)
{
    unsigned rest;
    const char *element = copy_tokens(arena, tokens, 0, name);
    if (!element || !g_ptr_array_find((GPtrArray *)tokens, token_partner(tokens->pdata[name + 1]), &rest))
        return false;
    const char *inner = copy_tokens(arena, tokens, rest + 1, tokens->len);
    declarator->before = arena_printf(arena, inner && *inner ? "%s (*" : "%s *", element);
    declarator->after = inner && *inner ? arena_printf(arena, ")%s", inner) : inner;
    return inner;
}

/* Drivers take `__global *cells` for a pointer to int. */
static bool has_no_type(const GPtrArray *tokens, unsigned end)
{
    for (unsigned i = 0; i < end; i++)
        if (!token_is_any(tokens->pdata[i], "__global global const volatile"))
            return false;
    return end > 0;
}

static bool read_pointer(struct arena *arena, const GPtrArray *tokens, unsigned name, struct declarator *declarator)
{
    unsigned star = name, end = name;
    while (star > 0 && !token_is(tokens->pdata[star - 1], "*"))
        star--;
    for (unsigned i = star; star > 0 && i < name; i++)
        declarator->is_const |= token_is(tokens->pdata[i], "const");
    while (end > 0 && is_restrict(tokens->pdata[end - 1]))
        end--;
    const char *type = copy_tokens(arena, tokens, 0, star > 0 ? star : end);
    if (type && star > 0 && has_no_type(tokens, star - 1))
        type = arena_printf(arena, "%s int *", copy_tokens(arena, tokens, 0, star - 1));
    bool is_nested = name + 1 < tokens->len && token_is(tokens->pdata[name + 1], ")");
    if (!type || (is_nested && (star < 2 || !token_is(tokens->pdata[star - 2], "("))))
        return false;
    const struct token *last = star > 0 ? tokens->pdata[star - 1] : NULL;
    bool hugs_name = last && (token_previous(last)->span.end < last->span.begin || is_nested) &&
                     last->span.end == token_next(last)->span.begin;
    declarator->before = hugs_name ? type : arena_printf(arena, "%s ", type);
    declarator->after = is_nested ? copy_tokens(arena, tokens, name + 1, tokens->len) : "";
    return declarator->after;
}

/* A type that is spelled in one macro's definition may use its parameters, which mean nothing in another place. */
static bool can_copy(const struct outline *outline)
{
    if (!outline->close->in_directive && !outline->body->in_directive)
        return outline->close->span.source == outline->body->span.source;
    return outline->close->in_directive && span_contains(directive_of(outline->close)->span, outline->body->span);
}

/* After `__global cell *cell`, the type's name means the parameter. */
static bool is_hidden_by_parameter(const struct outline *outline, const struct token *word)
{
    if (word->kind != TOKEN_WORD || token_is_any(token_previous(word), "struct union enum"))
        return false;
    for (const struct token *token = token_next(word); token && token < outline->close; token = token_next(token))
        if (token->kind == TOKEN_WORD && token_is_any(token_next(token), ", ) [") &&
            !token_is_any(token_previous(token), "( ,") && token->in_directive == word->in_directive &&
            token_name(token) == token_name(word))
            return true;
    return false;
}

/* Whether a word is a macro for `__global` that the build's options give, or may override. */
static bool is_open_space(const struct unit *unit, const struct token *word)
{
    const char *name = token_name(word);
    bool is_open = false;
    FOR_EACH (const char *, flag, unit->flags)
        is_open |= g_str_has_prefix(flag, "-D") && g_str_has_prefix(flag + 2, name) &&
                   g_regex_match_simple("^=(__)?global$", flag + 2 + strlen(name), G_REGEX_RAW, 0);
    FOR_EACH (struct source *, source, unit->sources) {
        FOR_EACH (const struct macro *, macro, source_macros_named(source, name)) {
            const struct branch *branch = macro->directive->within;
            FOR_EACH_TOKEN_IN (token, macro->body)
                if (!token_is_any(token, "__global global const volatile"))
                    return false;
            is_open |=
                branch && span_has_word(branch->directive->operands, name) && strstr(span_text(macro->body), "global");
        }
    }
    return is_open;
}

/* A macro before the type may hold whole parameters with their commas, in this variant or in another. */
static void drop_earlier_tokens(GPtrArray *tokens, const struct node *parsed)
{
    struct span start = parsed && parsed->place != PLACE_NONE ? parsed->spelling : (struct span){0};
    for (unsigned i = 0; i < tokens->len; i++) {
        const struct token *token = tokens->pdata[i];
        if (token->span.source == start.source && token->span.begin == start.begin) {
            g_ptr_array_remove_range(tokens, 0, i);
            return;
        }
    }
}

static bool read_declarator(struct arena *arena, const struct outline *outline, const struct token *name,
                            const struct node *parsed, struct declarator *declarator)
{
    g_autoptr(GPtrArray) tokens = g_ptr_array_new();
    unsigned position;
    if (!gather_tokens(outline, name, tokens))
        return false;
    drop_earlier_tokens(tokens, parsed);
    if (!g_ptr_array_find(tokens, name, &position) || position == 0)
        return false;
    for (unsigned i = 0; i < position && !token_is(tokens->pdata[i], "*"); i++) {
        declarator->has_short_keywords |= token_is(tokens->pdata[i], "global");
        if (outline->unit && is_open_space(outline->unit, tokens->pdata[i]))
            declarator->space = token_name(tokens->pdata[i]);
        declarator->points_to_const |= token_is(tokens->pdata[i], "const");
        declarator->points_to_volatile |= token_is(tokens->pdata[i], "volatile");
    }
    const struct token *first = tokens->pdata[0], *last = tokens->pdata[tokens->len - 1];
    for (unsigned i = 0; i < position; i++)
        if (is_hidden_by_parameter(outline, tokens->pdata[i]))
            return false;
    if (!can_copy(outline) || span_has_directive(span_join(first->span, last->span)))
        return false;
    if (position + 1 < tokens->len && token_is(tokens->pdata[position + 1], "["))
        return read_array(arena, tokens, position, declarator);
    return read_pointer(arena, tokens, position, declarator);
}

static const char *type_of_pair(struct arena *arena, const char *stem)
{
    return arena_printf(arena, "__typeof__(*%s_raw) *", stem);
}

static const char *spell_alias(struct arena *arena, const struct declarator *declarator, const char *name,
                               const char *stem)
{
    g_autofree char *cast = g_strchomp(g_strdup(declarator->before));
    bool star_hugs_type = g_str_has_suffix(declarator->before, "* ") && !g_str_has_suffix(declarator->before, " * ");
    g_autofree char *bytes =
        g_strconcat(declarator->space                ? declarator->space
                    : declarator->has_short_keywords ? "global"
                                                     : "__global",
                    " ", declarator->points_to_const ? "const " : "", declarator->points_to_volatile ? "volatile " : "",
                    star_hugs_type ? "char*" : "char *", NULL);
    return arena_printf(arena, "%s%s%s%s = (%s%s)((%s)%s_raw + %s_offset);", declarator->before,
                        declarator->is_const ? "const " : "", name, declarator->after, cast, declarator->after, bytes,
                        stem, stem);
}

const char *alias_declaration(struct project *project, const struct outline *outline, const struct token *name,
                              const struct node *parsed, const char *stem)
{
    struct arena *arena = project->arena;
    const struct type *type = parsed ? parsed->type : NULL;
    struct declarator declarator = {0};
    if (!read_declarator(arena, outline, name, parsed, &declarator)) {
        declarator.before = type_of_pair(arena, stem);
        declarator.after = "";
    }
    if (parsed && !declarator.space)
        declarator.space = open_space_macro(project, parsed);
    if (type && type->element && !name->in_directive && !declarator.space) {
        declarator.points_to_const = type->element->is_const;
        declarator.points_to_volatile = type->element->is_volatile;
    }
    return spell_alias(arena, &declarator, span_text(name->span), stem);
}

const char *alias_of_any_type(struct arena *arena, const char *name, const char *stem)
{
    return spell_alias(arena, &(struct declarator){.before = type_of_pair(arena, stem), .after = ""}, name, stem);
}
