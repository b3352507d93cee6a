/* Lists the kernels that each text's parses saw. */
#include "kernels/catalog.h"
#include "kernels/outline.h"
#include "kernels/sharing_header.h"

#include <string.h>

struct kernel *catalog_add_kernel(struct catalog *catalog, const char *name, struct span at)
{
    struct arena *arena = catalog->survey->arena;
    struct kernel *kernel = ARENA_NEW(arena, struct kernel);
    *kernel = (struct kernel){.name = name,
                              .text = &catalog->candidate->text,
                              .at = at,
                              .definitions = arena_list(arena),
                              .parameters = arena_list(arena)};
    g_ptr_array_add(catalog->kernels, kernel);
    return kernel;
}

void kernel_add_parameter(struct arena *arena, struct kernel *kernel, const char *name, enum parameter_kind kind,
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

static struct kernel *kernel_for(struct catalog *catalog, const struct node *function)
{
    bool has_namesake = false;
    FOR_EACH (struct kernel *, kernel, catalog->kernels) {
        if (kernel->name != function->symbol->name)
            continue;
        if (has_parameters_of(kernel, function))
            return kernel;
        kernel->has_conditional_parameters = has_namesake = true;
    }
    struct kernel *kernel = catalog_add_kernel(catalog, function->symbol->name, node_place(function));
    kernel->has_conditional_parameters = has_namesake;
    for (unsigned i = 0; i < function_parameter_count(function); i++) {
        const struct node *declaration = node_child(function, i);
        kernel_add_parameter(catalog->survey->arena, kernel, declaration->symbol->name, kind_of(declaration->type),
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

/* A word with no type is taken for an int, though it may be a macro for whole parameters. */
static bool has_bare_word(const struct node *function)
{
    FOR_EACH (const struct diagnostic *, diagnostic, function->unit->diagnostics)
        for (unsigned i = 0;
             strstr(diagnostic->message, "type specifier missing") && i < function_parameter_count(function); i++)
            if (node_child(function, i)->type->kind != TYPE_POINTER &&
                span_contains(node_child(function, i)->expansion, diagnostic->at))
                return true;
    return false;
}

/* A mask that makes up a whole statement may stand for any number of them. */
static bool hides_code(struct span body)
{
    FOR_EACH_TOKEN_IN (token, body) {
        if (!g_str_has_prefix(body.source->bytes + token->span.begin, MASK_PREFIX) ||
            !token_is_any(token_previous(token), "; { }"))
            continue;
        const struct token *next = token_next(token);
        bool declares = next->kind == TOKEN_WORD && token_is_any(token_next(next), "= ; , [");
        if (!declares && !token_is_any(next, "* ("))
            return true;
    }
    return false;
}

static const char *obstacle_in(const struct node *function, const struct outline *outline)
{
    struct span list = span_join(outline->open->span, outline->close->span);
    for (unsigned i = 0; i < function_parameter_count(function); i++) {
        const struct symbol *parameter = node_child(function, i)->symbol;
        if (strstr(parameter->name, MASK_PREFIX) ||
            (!*parameter->name && (parameter->type->kind == TYPE_OTHER || strstr(span_text(list), MASK_PREFIX))))
            return PUT_TOGETHER;
    }
    if (has_error_in(function->unit, list) || has_bare_word(function))
        return strstr(span_text(list), MASK_PREFIX) ? PUT_TOGETHER : "its parameter list does not parse";
    if (!outline->body ||
        (outline->body->in_directive && !span_contains(directive_of(outline->body)->span, outline->close->span)))
        return "the brace that opens its body is hidden in a macro";
    const struct token *end = token_partner(outline->body);
    return end && hides_code(span_join(outline->body->span, end->span)) ? PUT_TOGETHER : NULL;
}

/* A host that only asks which words a text holds gets the same answers if the macros join others in a header. */
static bool searches_forbid_macros(struct catalog *catalog, const struct kernel *kernel, const struct outline *outline)
{
    return kernel->text->is_searched &&
           (kernel->text->may_lose_parts || !sharing_header(catalog->survey->project, outline));
}

static void add_definition(struct catalog *catalog, struct node *function)
{
    struct kernel *kernel = kernel_for(catalog, function);
    g_ptr_array_add(kernel->definitions, function);
    FOR_EACH (struct kernel_parameter *, parameter, kernel->parameters)
        g_ptr_array_add(parameter->declarations, node_child(function, parameter->index));
    struct outline outline;
    const char *obstacle = "its parameter list is hidden in macros";
    bool has_outline = outline_of_function(function, &outline);
    kernel->is_shared |= definition_is_shared(catalog->survey, function, has_outline ? &outline : NULL);
    if (has_outline) {
        g_hash_table_insert(catalog->seen, (void *)outline.open, kernel);
        kernel->has_conditional_parameters |= span_has_directive(span_join(outline.open->span, outline.close->span));
        obstacle = obstacle_in(function, &outline);
        if (!obstacle && kernel->is_shared &&
            (searches_forbid_macros(catalog, kernel, &outline) ||
             !embedding_allows_directives(outline.open->span.source)))
            obstacle = "another compiler reads its text too, and the host's way of loading it allows no #define";
    }
    if (is_named_at_run_time(catalog->candidate, function))
        obstacle = "its name is chosen at run time";
    if (g_strcmp0(obstacle, PUT_TOGETHER) == 0 || strstr(kernel->name, MASK_PREFIX)) {
        catalog->candidate->text.is_fragment = true;
        obstacle = PUT_TOGETHER;
    }
    kernel->obstacle = kernel->obstacle ? kernel->obstacle : obstacle;
}

static void list_text(struct catalog *catalog)
{
    struct candidate *candidate = catalog->candidate;
    GPtrArray *sources = catalog->sources;
    g_ptr_array_add(sources, candidate->text.source);
    FOR_EACH (const struct unit *, unit, candidate->text.units) {
        if (unit->failure)
            project_fault(catalog->survey->project, (struct span){candidate->text.source, 0, 0}, unit->failure);
        list_merge(sources, unit->sources);
        FOR_EACH (struct node *, root, unit->roots)
            if (root->kind == NODE_FUNCTION && root->symbol->is_kernel && function_body(root) &&
                !list_has(candidate->preludes, root->expansion.source))
                add_definition(catalog, root);
    }
    FOR_EACH (struct source *, source, sources)
        if (!list_has(candidate->preludes, source))
            check_against_tokens(catalog, source);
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

void list_kernels(struct kernel_survey *survey)
{
    struct project *project = survey->project;
    project->kernel_texts = arena_list(survey->arena);
    project->kernels = arena_list(survey->arena);
    FOR_EACH (struct candidate *, candidate, survey->candidates) {
        if (candidate->text.units->len == 0)
            continue;
        g_autoptr(GPtrArray) kernels = g_ptr_array_new(), sources = g_ptr_array_new();
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        list_text(&(struct catalog){survey, candidate, kernels, sources, seen});
        FOR_EACH (struct kernel *, kernel, kernels) {
            find_pairs(kernel);
            g_ptr_array_add(project->kernels, kernel);
        }
        g_ptr_array_add(project->kernel_texts, &candidate->text);
        explain_text(project, candidate, kernels);
    }
}
