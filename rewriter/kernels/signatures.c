#include "kernels/signatures.h"

#include <string.h>

enum { MOST_SPECIFIERS = 4 };

static const char *const SCALARS[] = {"char", "uchar", "short", "ushort", "int",    "uint",
                                      "long", "ulong", "half",  "float",  "double", NULL};

bool is_scalar_name(const char *name)
{
    return g_strv_contains(SCALARS, name);
}

bool is_type_name(const char *name)
{
    static const char *const lanes[] = {"", "2", "3", "4", "8", "16", NULL};
    if (g_str_has_prefix(name, "unsigned "))
        name += strlen("unsigned ");
    for (size_t i = 0; SCALARS[i]; i++)
        if (g_str_has_prefix(name, SCALARS[i]) && g_strv_contains(lanes, name + strlen(SCALARS[i])))
            return true;
    return strcmp(name, "size_t") == 0 || strcmp(name, "bool") == 0 || strcmp(name, "unsigned") == 0;
}

bool is_type_keyword(const struct token *token)
{
    return token && token->kind == TOKEN_WORD && is_type_name(token_name(token));
}

const struct token *skip_attributes(const struct token *token)
{
    while (token_is(token, "__attribute__") || token_is(token, "__attribute"))
        token = token_next(token_partner(token_next(token)));
    return token;
}

/* Also a macro such as `#define KERNEL __kernel void`, which sets `*has_void`. */
static bool is_kernel_keyword(const struct macros *macros, const struct token *word, bool *has_void)
{
    *has_void = false;
    if (token_is_any(word, "__kernel kernel __kernel_exec kernel_exec"))
        return true;
    const GPtrArray *definitions = macros_named(macros, word);
    FOR_EACH (const struct macro *, macro, definitions) {
        const struct token *first = skip_attributes(token_from(macro->body.source, macro->body.begin));
        if (macro->parameters || !token_is_any(first, "__kernel kernel") || !span_contains(macro->body, first->span))
            continue;
        *has_void = span_has_word(macro->body, "void");
        return true;
    }
    size_t size = word->span.end - word->span.begin, wanted = strlen("KERNEL");
    return !definitions && size >= wanted &&
           memcmp(word->span.source->bytes + word->span.end - wanted, "KERNEL", wanted) == 0;
}

/* The `void` after the keyword and any attributes, which may be macros. */
static const struct token *find_void(const struct token *keyword)
{
    const struct token *token = token_next(keyword);
    if (token_is_any(keyword, "__kernel_exec kernel_exec"))
        token = token_next(token_partner(token));
    for (int i = 0; i < MOST_SPECIFIERS && token && token->kind == TOKEN_WORD; i++) {
        if (token_is(token, "void"))
            return token;
        token = token_next(token_is(token_next(token), "(") ? token_partner(token_next(token)) : token);
    }
    return NULL;
}

static void read_name(struct signature *signature, const struct token *after_void)
{
    /* An attribute for another compiler may stand under an #if of its own. */
    const struct branch *aside = directive_starts(after_void, DIRECTIVE_IF) ? directive_of(after_void)->branch : NULL;
    if (aside && aside->end && !aside->later)
        after_void = token_from(aside->code.source, aside->end->span.end);
    const struct token *first = skip_attributes(after_void), *token = first;
    while (token && (token->kind == TOKEN_WORD || token_is(token, "##")))
        token = token_next(token);
    if (token == first || !token_is(token, "("))
        return;
    const struct token *after = token_next(token_partner(token)), *name = token_previous(token);
    signature->open = token_is(after, "(") ? after : token;
    signature->name = signature->open == token && !token_is(token_previous(name), "##") ? name : NULL;
}

/* Like token_partner, but where each branch of an #if opens or closes the bracket, only the first counts. */
static const struct token *closing_bracket(const struct token *open)
{
    if (!open || open->in_directive)
        return token_partner(open);
    int depth = 0;
    for (const struct token *token = open; token; token = token_next(token)) {
        for (const struct directive *directive; token && token->starts_directive;) {
            directive = directive_of(token);
            if (!directive->branch || !directive->branch->earlier || directive->kind == DIRECTIVE_ENDIF)
                break;
            token = directive->branch->end ? directive->branch->end->hash : NULL;
        }
        if (!token || token->in_directive)
            continue;
        depth += token_is_any(token, "( {") - token_is_any(token, ") }");
        if (depth == 0)
            return token;
    }
    return NULL;
}

static void read_ending(struct signature *signature)
{
    const struct token *close = closing_bracket(signature->open), *next = skip_attributes(token_next(close));
    if (!close)
        return;
    signature->whole = span_join(signature->keyword->span, close->span);
    if (close->in_directive && (!next || !next->in_directive || next->starts_directive)) {
        signature->is_complete = true;
        return;
    }
    while (!close->in_directive && next && !token_is(next, "{") && !(token_is(next, ";") && !next->in_directive))
        next = token_next(next); /* other branches may spell the list again */
    signature->body = token_is(next, "{") ? next : NULL;
    const struct token *last = signature->body ? closing_bracket(next) : next;
    signature->is_complete = last || close->in_directive;
    if (last)
        signature->whole = span_join(signature->whole, last->span);
}

/* Metal spells `kernel void` too, but has its own address spaces and `[[attributes]]`. */
static bool is_metal(const struct token *open)
{
    const struct token *close = token_partner(open);
    for (const struct token *token = close ? open : NULL; token && token != close; token = token_next(token)) {
        const struct token *next = token_next(token);
        bool is_space = token_is_any(token, "device threadgroup") && next->kind == TOKEN_WORD && !token->in_directive;
        if (is_space || (token_is(token, "[") && token_is(next, "[")))
            return true;
    }
    return false;
}

static struct signature *read_signature(const struct macros *macros, const struct token *keyword)
{
    bool has_void;
    if (keyword->kind != TOKEN_WORD || !is_kernel_keyword(macros, keyword, &has_void))
        return NULL;
    has_void |= token_is(token_previous(keyword), "void"); /* `void kernel f(` */
    const struct token *before_name = has_void ? keyword : find_void(keyword);
    bool is_cut_short = !token_next(keyword) && token_is(keyword, "__kernel");
    if ((!before_name && !is_cut_short) || token_is(token_previous(keyword), "define"))
        return NULL;
    struct signature found = {.keyword = keyword, .whole = keyword->span};
    read_name(&found, token_next(before_name));
    if ((!found.open && (keyword->in_directive || has_void)) || is_metal(found.open))
        return NULL;
    read_ending(&found);
    return memcpy(ARENA_NEW(keyword->span.source->arena, struct signature), &found, sizeof found);
}

GPtrArray *find_signatures(const struct macros *macros, struct source *source)
{
    GPtrArray *signatures = arena_list(source->arena);
    int depth = 0;
    FOR_EACH_TOKEN (token, source) {
        depth = MAX(0, depth + token_is(token, "(") - token_is(token, ")"));
        struct signature *signature = read_signature(macros, token);
        if (!signature)
            continue;
        signature->is_in_argument = depth > 0;
        g_ptr_array_add(signatures, signature);
    }
    return signatures;
}

const struct token *parameter_name_token(struct span parameter)
{
    const struct token *name = NULL;
    unsigned words = 0;
    FOR_EACH_TOKEN_IN (token, parameter) {
        if (token_is_any(token, "[ " SHARED_ALSO) || (name && words > 1 && skip_attributes(token) != token))
            break;
        words += token->kind == TOKEN_WORD;
        name = token->kind == TOKEN_WORD ? token : token_is(token, "*") ? NULL : name;
    }
    return words > 1 && !is_type_keyword(name) ? name : NULL;
}

static bool is_offset_of_pair(const GPtrArray *names, const char *name)
{
    if (!g_str_has_suffix(name, "_offset"))
        return false;
    g_autofree char *raw = g_strdup_printf("%.*s_raw", (int)(strlen(name) - strlen("_offset")), name);
    return list_has(names, g_intern_string(raw));
}

const char *signature_shape(const struct signature *signature)
{
    g_autoptr(GArray) parameters = token_arguments(signature->open);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; parameters && i < parameters->len; i++) {
        const struct token *name = parameter_name_token(g_array_index(parameters, struct span, i));
        g_ptr_array_add(names, (char *)(name ? token_name(name) : ""));
    }
    g_autoptr(GString) shape = g_string_new(signature->name ? token_name(signature->name) : "");
    FOR_EACH (const char *, name, names) {
        size_t size = strlen(name);
        if (g_str_has_suffix(name, "_raw"))
            size -= strlen(g_str_has_suffix(name, "_base_raw") ? "_base_raw" : "_raw");
        if (!is_offset_of_pair(names, name))
            g_string_append_printf(shape, " %.*s", (int)size, name);
    }
    return g_intern_string(shape->str);
}
