/* Checks a text's list of kernels against its tokens. A kernel that is spelled and that no parse saw is listed too, so
 * that nothing keeps an old signature unnoticed. */
#include "kernels/branches.h"
#include "kernels/catalog.h"
#include "kernels/lists.h"

#include <string.h>

static enum parameter_kind spelled_kind(struct span parameter)
{
    const char *text = span_text(parameter);
    if (span_has_word(parameter, "__local") || span_has_word(parameter, "local"))
        return PARAMETER_LOCAL;
    if (span_has_word(parameter, "__constant") || span_has_word(parameter, "constant"))
        return PARAMETER_CONSTANT;
    if (strpbrk(text, "*["))
        return PARAMETER_GLOBAL;
    return strstr(text, "image") && strstr(text, "_t ") ? PARAMETER_IMAGE : PARAMETER_SCALAR;
}

/* Also knows the local of a pair, `x` for `x_raw`. */
static bool is_pointer_name(const struct signature *signature, const char *word)
{
    g_autoptr(GArray) parameters = token_arguments(signature->open);
    for (unsigned i = 0; parameters && i < parameters->len; i++) {
        struct span parameter = g_array_index(parameters, struct span, i);
        const struct token *token = parameter_name_token(parameter);
        const char *name = token && spelled_kind(parameter) == PARAMETER_GLOBAL ? token_name(token) : "";
        if (strcmp(name, word) == 0 || (g_str_has_prefix(name, word) && g_str_has_suffix(name, "_raw")))
            return true;
    }
    return false;
}

static bool lets_pointer_go(const struct signature *signature, const struct token *token)
{
    if (token <= signature->body || token->kind != TOKEN_WORD || !is_pointer_name(signature, token_name(token)))
        return false;
    bool is_indexed = token_is(token_next(token), "[") && !token_is(token_previous(token), "&");
    bool makes_local = token_is(token_next(token), "=") ||
                       (token_is(token_next(token), "+") && g_str_has_suffix(token_name(token), "_raw"));
    return !is_indexed && !makes_local;
}

/* With no tree, nothing tells what alignment the body needs, unless all that it does is index pointers to scalars. */
static bool is_plain(const struct signature *signature)
{
    FOR_EACH_TOKEN_IN (token, signature->whole) {
        bool is_vector = is_type_keyword(token) && strpbrk(token_name(token), G_CSET_DIGITS);
        if (token->starts_directive || is_vector || lets_pointer_go(signature, token))
            return false;
    }
    return true;
}

static void add_unparsed(struct catalog *catalog, const struct signature *signature, const char *obstacle)
{
    g_autoptr(GArray) spans = token_arguments(signature->open);
    if (!signature->name || !spans || strstr(token_name(signature->name), MASK_PREFIX)) {
        catalog->candidate->text.is_fragment = true;
        return;
    }
    struct kernel *kernel = catalog_add_kernel(catalog, token_name(signature->name), signature->name->span);
    for (unsigned i = 0; i < spans->len; i++) {
        struct span span = g_array_index(spans, struct span, i);
        const struct token *name = parameter_name_token(span);
        if (!span_is(span, "void"))
            kernel_add_parameter(catalog->survey->arena, kernel, name ? token_name(name) : g_intern_string(""),
                                 spelled_kind(span), name ? name->span : span);
    }
    kernel->obstacle = obstacle;
}

static bool is_read_anywhere(const struct kernel_text *text, struct span span)
{
    FOR_EACH (const struct unit *, unit, text->units)
        if (list_has(unit->sources, span.source) && !unit_skips(unit, span))
            return true;
    return false;
}

/* A macro that stamps out a kernel in a branch which no parse took declares one that is not listed. */
static void check_stamps(struct catalog *catalog, struct source *source, const GPtrArray *branches)
{
    FOR_EACH_TOKEN (token, branches->len ? source : NULL) {
        if (token->in_directive || !is_stamping_macro(catalog->survey->macros, token) ||
            is_read_anywhere(&catalog->candidate->text, token->span) ||
            branch_is_never_taken(catalog->survey->project, branch_around(token->span)))
            continue;
        catalog->candidate->text.is_fragment = true;
        FOR_EACH (struct kernel *, kernel, catalog->kernels)
            if (kernel->definitions->len > 0 && function_body(kernel->definitions->pdata[0])->place != PLACE_FILE)
                kernel->obstacle = "its macro is also used in an #if branch that could not be parsed";
    }
}

static bool is_unread(const struct catalog *catalog, const struct branch *branch)
{
    const struct token *first = branch ? token_from(branch->code.source, branch->code.begin) : NULL;
    return first && !branch_is_never_taken(catalog->survey->project, branch) &&
           !is_read_anywhere(&catalog->candidate->text, first->span);
}

/* A list that no parse saw would not be edited, or would have its offsets in slots that no host knows. */
static void check_list(const struct catalog *catalog, const struct signature *signature)
{
    const char *obstacle = NULL;
    FOR_EACH (const struct branch *, branch, list_branches(catalog->survey->project, catalog->sources, signature))
        if (is_unread(catalog, branch))
            obstacle = "its parameter list has an #if branch that could not be parsed";
    if (list_has(catalog->candidate->open_lists, signature->open))
        obstacle = "#if gives its parameter list more shapes than can be parsed";
    FOR_EACH (struct kernel *, kernel, obstacle ? catalog->kernels : NULL) {
        const struct kernel_parameter *first = kernel->parameters->len ? kernel->parameters->pdata[0] : NULL;
        if (token_is(signature->name, kernel->name) || kernel == g_hash_table_lookup(catalog->seen, signature->open) ||
            (first && span_contains(signature->whole, first->at)))
            kernel->obstacle = obstacle;
    }
}

static void check_signature(struct catalog *catalog, const struct signature *signature)
{
    struct kernel *kernel = g_hash_table_lookup(catalog->seen, signature->open);
    if (!signature->is_complete && (catalog->candidate->literal || !kernel || !kernel->obstacle)) {
        catalog->candidate->text.is_fragment = true;
        if (kernel)
            kernel->obstacle = PUT_TOGETHER;
        else
            add_unparsed(catalog, signature, PUT_TOGETHER);
    } else if (!kernel && signature->body && !signature->keyword->in_directive) {
        bool is_skipped = !is_read_anywhere(&catalog->candidate->text, signature->keyword->span);
        bool is_editable = is_skipped && is_plain(signature) && !signature_is_shared(catalog->survey, signature);
        add_unparsed(catalog, signature, is_editable ? NULL : "it could not be parsed");
    }
}

void check_against_tokens(struct catalog *catalog, struct source *source)
{
    const GPtrArray *branches = source_branches(source);
    FOR_EACH (const struct signature *, signature, signatures_in(catalog->survey, source)) {
        if (branch_is_never_taken(catalog->survey->project, branch_around(signature->keyword->span)))
            continue;
        if (signature->open)
            check_list(catalog, signature);
        check_signature(catalog, signature);
    }
    check_stamps(catalog, source, branches);
}
