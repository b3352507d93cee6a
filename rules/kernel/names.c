/* Chooses the names of a pair: `x_raw` and `x_offset`, or, if either is taken, `x_base_raw` and `x_base_offset`. */
#include "kernel/abi.h"
#include "kernels/macros.h"

#include <string.h>

/* The words of other functions, and of the macros that stamp them out, cannot clash. */
static bool is_taken_outside_functions(struct source *source, const char *name)
{
    struct nesting nesting = {0};
    FOR_EACH_TOKEN (token, strstr(source->bytes, name) ? source : NULL) {
        nesting_step(&nesting, token);
        if (token_is(token, name) &&
            (token->in_directive ? !span_has_word(directive_of(token)->span, "void") : nesting_is_file_scope(&nesting)))
            return true;
    }
    return false;
}

static bool outline_has_word(const struct outline *outline, const char *name)
{
    const struct token *end = token_partner(outline->body);
    struct span body = outline->body ? outline->body->span : outline->close->span;
    body.end = end ? end->span.end : body.source->size;
    return span_has_word(span_join(outline->open->span, outline->close->span), name) || span_has_word(body, name);
}

static bool is_taken_in_definition(const struct node *function, const char *name)
{
    struct outline outline;
    FOR_EACH_NODE (node, function)
        if (node->symbol && strcmp(node->symbol->name, name) == 0)
            return true;
    FOR_EACH (const char *, flag, function->unit->flags)
        if (g_str_has_prefix(flag, "-D") && strstr(flag, name))
            return true;
    FOR_EACH (struct source *, source, function->unit->sources)
        if (is_taken_outside_functions(source, name))
            return true;
    return outline_of_function(function, &outline) && outline_has_word(&outline, name);
}

static bool is_taken(const struct kernel_parameter *parameter, const char *name)
{
    FOR_EACH (const struct kernel_parameter *, tied, parameter->tied) {
        const struct kernel *kernel = tied->kernel;
        struct outline outline;
        if (tied->partner)
            continue;
        if (list_has(kernel->text->options, g_intern_string(name)))
            return true;
        FOR_EACH (const struct node *, function, kernel->definitions)
            if (is_taken_in_definition(function, name))
                return true;
        if (kernel->definitions->len == 0 &&
            outline_after_name(NULL, token_from(kernel->at.source, kernel->at.begin), &outline) &&
            outline_has_word(&outline, name))
            return true;
    }
    return false;
}

/* `x_base` must not be a sibling, whose own pair would have the same names. */
static bool is_free(struct arena *arena, const struct kernel_parameter *parameter, const char *stem)
{
    return !is_taken(parameter, arena_printf(arena, "%s_raw", stem)) &&
           !is_taken(parameter, arena_printf(arena, "%s_offset", stem)) &&
           (stem == parameter->name || !is_taken(parameter, stem));
}

const char *pair_stem(struct pass *pass, const struct kernel_parameter *parameter)
{
    /* Tied parameters get one answer, and a macro may stamp out hundreds. */
    FOR_EACH (const struct kernel_parameter *, tied, parameter->tied) {
        if (tied->name == parameter->name) {
            parameter = tied;
            break;
        }
    }
    void **memo = project_memo(pass->project, (struct memo_key){.question = &parameter->name});
    if (*memo)
        return *memo;
    const char *stem = parameter->name;
    for (unsigned attempt = 1; !is_free(pass->arena, parameter, stem); attempt++)
        stem = attempt == 1 ? arena_printf(pass->arena, "%s_base", parameter->name)
                            : arena_printf(pass->arena, "%s_base%u", parameter->name, attempt);
    return *memo = (void *)stem;
}
