/* Lists the kernels of each parsed text, and checks the list against the tokens: a kernel that is spelled and that no
 * parse saw is listed too, so that nothing keeps an old signature unnoticed. */
#include "analysis/kernels/branches.h"
#include "analysis/kernels/outline.h"
#include "analysis/kernels/search.h"

#include <string.h>

static const char PUT_TOGETHER[] = "its text is put together at run time";
static const char SHARED_WITH_CUDA[] = "its text is shared with CUDA, whose launches would not pass the offset";

struct listing {
    struct search *search;
    struct candidate *candidate;
    GPtrArray *kernels;
    GHashTable *seen; /* the `(` of each parameter list that a parse saw */
};

static struct kernel *add_kernel(struct listing *listing, const char *name, struct span at)
{
    struct arena *arena = listing->search->arena;
    struct kernel *kernel = ARENA_NEW(arena, struct kernel);
    *kernel = (struct kernel){.name = name,
                              .text = &listing->candidate->text,
                              .at = at,
                              .definitions = arena_list(arena),
                              .parameters = arena_list(arena)};
    g_ptr_array_add(listing->kernels, kernel);
    return kernel;
}

static void add_parameter(struct arena *arena, struct kernel *kernel, const char *name, enum parameter_kind kind,
                          struct span at)
{
    struct kernel_parameter *parameter = ARENA_NEW(arena, struct kernel_parameter);
    *parameter = (struct kernel_parameter){.kernel = kernel,
                                           .name = name,
                                           .kind = kind,
                                           .index = (int)kernel->parameters->len,
                                           .at = at,
                                           .declarations = arena_list(arena)};
    g_ptr_array_add(kernel->parameters, parameter);
}

static enum parameter_kind kind_of(const struct type *type)
{
    if (type->kind == TYPE_IMAGE)
        return PARAMETER_IMAGE;
    if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY)
        return PARAMETER_SCALAR;
    enum address_space space =
        type->kind == TYPE_ARRAY && type->space != SPACE_PRIVATE ? type->space : type->element->space;
    return space == SPACE_LOCAL ? PARAMETER_LOCAL : space == SPACE_CONSTANT ? PARAMETER_CONSTANT : PARAMETER_GLOBAL;
}

static bool has_parameters_of(const struct kernel *kernel, const struct node *function)
{
    if (kernel->parameters->len != function_parameter_count(function))
        return false;
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters) {
        const struct node *declaration = node_child(function, parameter->index);
        if (declaration->symbol->name != parameter->name || kind_of(declaration->type) != parameter->kind)
            return false;
    }
    return true;
}

static struct kernel *kernel_for(struct listing *listing, const struct node *function)
{
    bool has_namesake = false;
    FOR_EACH (struct kernel *, kernel, listing->kernels) {
        if (kernel->name != function->symbol->name)
            continue;
        if (has_parameters_of(kernel, function))
            return kernel;
        kernel->has_conditional_parameters = has_namesake = true;
    }
    struct kernel *kernel = add_kernel(listing, function->symbol->name, node_place(function));
    kernel->has_conditional_parameters = has_namesake;
    for (unsigned i = 0; i < function_parameter_count(function); i++) {
        const struct node *declaration = node_child(function, i);
        add_parameter(listing->search->arena, kernel, declaration->symbol->name, kind_of(declaration->type),
                      node_place(declaration));
    }
    return kernel;
}

static bool has_error_in(const struct unit *unit, struct span span)
{
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
        if (diagnostic->is_error && span_contains(span, diagnostic->at))
            return true;
    return false;
}

/* A mask that makes up a whole parameter or statement may stand for any number of them. */
static bool hides_code(struct span span)
{
    FOR_EACH_TOKEN_IN (token, span) {
        const char *before = span_text(token_previous(token) ? token_previous(token)->span : token->span);
        const struct token *after = token_next(token);
        if (token->kind != TOKEN_WORD || !g_str_has_prefix(span.source->bytes + token->span.begin, MASK_PREFIX))
            continue;
        bool declares =
            after && (token_is(after, "*") ||
                      (after->kind == TOKEN_WORD &&
                       strchr("=;,)[", *span_text(token_next(after) ? token_next(after)->span : after->span))));
        if (strchr(";{}", *before) && !declares && !token_is(after, "("))
            return true;
    }
    return false;
}

static const char *obstacle_in(const struct node *function, const struct outline *outline)
{
    struct span list = span_join(outline->open->span, outline->close->span);
    for (unsigned i = 0; i < function_parameter_count(function); i++) {
        const struct symbol *parameter = node_child(function, i)->symbol;
        if (strstr(parameter->name, MASK_PREFIX) || (!*parameter->name && strstr(span_text(list), MASK_PREFIX)))
            return PUT_TOGETHER;
    }
    if (has_error_in(function->unit, list))
        return strstr(span_text(list), MASK_PREFIX) ? PUT_TOGETHER : "its parameter list does not parse";
    if (!outline->body ||
        (outline->body->in_directive && !span_contains(directive_span(outline->body), outline->close->span)))
        return "the brace that opens its body is hidden in a macro";
    const struct token *end = token_partner(outline->body);
    return end && hides_code(span_join(outline->body->span, end->span)) ? PUT_TOGETHER : NULL;
}

static void add_definition(struct listing *listing, struct node *function)
{
    struct kernel *kernel = kernel_for(listing, function);
    g_ptr_array_add(kernel->definitions, function);
    FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters)
        g_ptr_array_add(parameter->declarations, node_child(function, parameter->index));
    struct outline outline;
    const char *obstacle = "its parameter list is hidden in macros";
    if (outline_of_function(function, &outline)) {
        g_hash_table_insert(listing->seen, (void *)outline.open, kernel);
        kernel->has_conditional_parameters |= span_has_directive(span_join(outline.open->span, outline.close->span));
        obstacle = obstacle_in(function, &outline);
    }
    if (obstacle == PUT_TOGETHER || strstr(kernel->name, MASK_PREFIX)) {
        listing->candidate->text.is_fragment = true;
        obstacle = PUT_TOGETHER;
    }
    kernel->obstacle = kernel->obstacle ? kernel->obstacle : obstacle;
}

static enum parameter_kind spelled_kind(struct span parameter)
{
    const char *text = span_text(parameter);
    if (span_has_word(parameter, "__local") || span_has_word(parameter, "local"))
        return PARAMETER_LOCAL;
    if (span_has_word(parameter, "__constant") || span_has_word(parameter, "constant"))
        return PARAMETER_CONSTANT;
    if (strpbrk(text, "*["))
        return PARAMETER_GLOBAL;
    return strstr(text, "image2d") || strstr(text, "image3d") || strstr(text, "image1d") ? PARAMETER_IMAGE
                                                                                         : PARAMETER_SCALAR;
}

static bool is_pointer_name(const struct signature *signature, const struct token *word)
{
    g_autoptr(GArray) parameters = token_arguments(signature->open);
    for (unsigned i = 0; parameters && i < parameters->len; i++) {
        struct span parameter = g_array_index(parameters, struct span, i);
        const struct token *name = parameter_name_token(parameter);
        const char *rest = name && g_str_has_prefix(token_name(name), token_name(word))
                               ? token_name(name) + strlen(token_name(word))
                               : NULL;
        if (rest && spelled_kind(parameter) == PARAMETER_GLOBAL && (!*rest || g_str_has_suffix(rest, "_raw")))
            return true;
    }
    return false;
}

/* With no tree, nothing tells what alignment the body needs, unless all that it does is index pointers to scalars. */
static bool is_plain(const struct signature *signature)
{
    FOR_EACH_TOKEN_IN (token, signature->whole) {
        const struct token *next = token_next(token);
        bool is_vector = is_type_keyword(token) && g_ascii_isdigit(token->span.source->bytes[token->span.end - 1]);
        bool is_indexed = token_is(next, "[") && !token_is(token_previous(token), "&");
        bool is_in_alias = token->kind == TOKEN_WORD && strstr(span_text(span_line(token->span)), "_raw + ");
        if (token->starts_directive || is_vector)
            return false;
        if (token > signature->body && token->kind == TOKEN_WORD && !is_indexed && !is_in_alias &&
            !token_is(next, "=") && is_pointer_name(signature, token))
            return false;
    }
    return true;
}

static void add_unparsed(struct listing *listing, const struct signature *signature, const char *obstacle)
{
    g_autoptr(GArray) spans = token_arguments(signature->open);
    if (!signature->name || !spans || strstr(token_name(signature->name), MASK_PREFIX)) {
        listing->candidate->text.is_fragment = true;
        return;
    }
    struct kernel *kernel = add_kernel(listing, token_name(signature->name), signature->name->span);
    for (unsigned i = 0; i < spans->len; i++) {
        struct span span = g_array_index(spans, struct span, i);
        const struct token *name = parameter_name_token(span);
        if (!span_is(span, "void"))
            add_parameter(listing->search->arena, kernel, name ? token_name(name) : g_intern_string(""),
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
static void check_stamps(struct listing *listing, struct source *source, const GPtrArray *branches)
{
    FOR_EACH_TOKEN (token, branches->len ? source : NULL) {
        if (token->in_directive || !is_stamping_macro(listing->search->macros, token) ||
            is_read_anywhere(&listing->candidate->text, token->span) ||
            branch_is_never_taken(branch_around(branches, token->span)))
            continue;
        listing->candidate->text.is_fragment = true;
        FOR_EACH (struct kernel *, kernel, listing->kernels)
            if (kernel->definitions->len > 0 && function_body(kernel->definitions->pdata[0])->place != PLACE_FILE)
                kernel->obstacle = "its macro is also used in an #if branch that could not be parsed";
    }
}

/* Such a branch may declare a pointer or close the list, and would not be edited. */
static void check_list_branches(const struct listing *listing, const struct signature *signature,
                                const GPtrArray *branches)
{
    struct span head = span_join(signature->open->span, signature->body->span);
    FOR_EACH (const struct branch *, branch, branches) {
        const struct token *first = token_from(branch->code.source, branch->code.begin);
        if (!span_contains(head, branch->directive->span) || !first || branch_is_never_taken(branch) ||
            !strpbrk(span_text(branch->code), "*[)") || is_read_anywhere(&listing->candidate->text, first->span))
            continue;
        FOR_EACH (struct kernel *, kernel, listing->kernels)
            if (signature->name && token_is(signature->name, kernel->name))
                kernel->obstacle = "its parameter list has an #if branch that could not be parsed";
    }
}

static void check_signature(struct listing *listing, const struct signature *signature)
{
    struct kernel *kernel = g_hash_table_lookup(listing->seen, signature->open);
    if (!signature->is_complete && (listing->candidate->literal || !kernel || !kernel->obstacle)) {
        listing->candidate->text.is_fragment = true;
        if (kernel)
            kernel->obstacle = PUT_TOGETHER;
        else
            add_unparsed(listing, signature, PUT_TOGETHER);
    } else if (kernel && is_shared_with_cuda(listing->search->macros, signature)) {
        FOR_EACH (struct kernel *, stamped, listing->kernels)
            if (stamped == kernel || signature->keyword->in_directive)
                stamped->obstacle = SHARED_WITH_CUDA;
    } else if (!kernel && signature->body && !signature->keyword->in_directive) {
        bool is_skipped = !is_read_anywhere(&listing->candidate->text, signature->keyword->span);
        const char *obstacle = is_skipped && is_plain(signature) ? NULL : "it could not be parsed";
        add_unparsed(listing, signature,
                     is_shared_with_cuda(listing->search->macros, signature) ? SHARED_WITH_CUDA : obstacle);
    }
}

static void list_text(struct listing *listing)
{
    struct candidate *candidate = listing->candidate;
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, candidate->text.source);
    FOR_EACH (const struct unit *, unit, candidate->text.units) {
        if (unit->failure)
            project_fault(listing->search->project, (struct span){candidate->text.source, 0, 0}, unit->failure);
        list_merge(sources, unit->sources);
        FOR_EACH (struct node *, root, unit->roots)
            if (root->kind == NODE_FUNCTION && root->symbol->is_kernel && function_body(root) &&
                !list_has(candidate->preludes, root->expansion.source))
                add_definition(listing, root);
    }
    FOR_EACH (struct source *, source, sources) {
        if (list_has(candidate->preludes, source))
            continue;
        const GPtrArray *branches = source_branches(source);
        FOR_EACH (const struct signature *, signature, find_signatures(listing->search->macros, source)) {
            if (branch_is_never_taken(branch_around(branches, signature->keyword->span)))
                continue;
            if (signature->body)
                check_list_branches(listing, signature, branches);
            check_signature(listing, signature);
        }
        check_stamps(listing, source, branches);
    }
}

static void explain_text(const struct project *project, const struct candidate *candidate, const GPtrArray *kernels)
{
    struct span at = embedding_locate((struct span){candidate->text.source, 0, 0});
    project_explain(project, "%s:%u: kernel text%s with %u kernels, %u parses, %u copies, %u programs", at.source->name,
                    span_position(at).line, candidate->text.is_fragment ? " (a fragment)" : "", kernels->len,
                    candidate->text.units->len, candidate->text.copies->len, candidate->text.programs->len);
    FOR_EACH (const struct unit *, unit, candidate->text.units) {
        FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics) {
            struct span place = embedding_locate(diagnostic->at);
            if (!diagnostic->is_error || !place.source)
                continue;
            project_explain(project, "%s:%u: %s", place.source->name, span_position(place).line, diagnostic->message);
            break;
        }
    }
}

void list_kernels(struct search *search)
{
    struct project *project = search->project;
    project->kernel_texts = arena_list(search->arena);
    project->kernels = arena_list(search->arena);
    FOR_EACH (struct candidate *, candidate, search->candidates) {
        if (candidate->text.units->len == 0)
            continue;
        g_autoptr(GPtrArray) kernels = g_ptr_array_new();
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        list_text(&(struct listing){search, candidate, kernels, seen});
        FOR_EACH (struct kernel *, kernel, kernels) {
            find_pairs(kernel);
            g_ptr_array_add(project->kernels, kernel);
        }
        g_ptr_array_add(project->kernel_texts, &candidate->text);
        explain_text(project, candidate, kernels);
    }
}
