/* A parse error deletes the statement that holds it. Errors are common when flags are guessed, and most cost nothing,
 * so one is reported only when a call that a rule acts on has gone missing. */
#include "rule.h"

#include "facts/link/link.h"
#include "model/token.h"

#include <string.h>

static bool is_acted_on(const struct token *token)
{
    static const char *const names[] = {"clEnqueueUnmapMemObject", "enqueueUnmapMemObject", "clEnqueueSVMUnmap",
                                        "enqueueUnmapSVM"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (token_is(token, names[i]))
            return !token->in_directive && token_is(token_next(token), "(");
    return false;
}

static bool lies_in_any(const GPtrArray *spans, struct span span)
{
    FOR_EACH (const struct span *, outer, spans)
        if (span_contains(*outer, span))
            return true;
    return false;
}

/* The first error is the cause, and the later ones mostly follow from it. */
static const struct diagnostic *first_error(const struct project *project, struct span call)
{
    FOR_EACH (const struct unit *, unit, project->hosts) {
        if (!list_has(unit->sources, call.source) || lies_in_any(unit->skipped, call) ||
            lies_in_any(unit->templates, call))
            continue;
        FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
            if (diagnostic->is_error)
                return diagnostic;
    }
    return NULL;
}

static void check_source(struct pass *pass, struct source *source)
{
    FOR_EACH_TOKEN (token, source) {
        if (!is_acted_on(token) || link_covers(pass->project, token->span))
            continue;
        const struct diagnostic *error = first_error(pass->project, token->span);
        if (!error)
            continue;
        struct finding *finding =
            report(pass, token->span, "this call is not checked, because the file does not parse");
        finding->advice = "give the build's flags with -p, -I or -D; --verbose shows those in use";
        finding->chain = arena_list(pass->arena);
        chain_add(pass->arena, finding->chain, error->at,
                  error->at.source ? error->message
                                   : arena_printf(pass->arena, "in a system or OpenCL header: %s", error->message));
        return;
    }
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct source *, source, pass->project->sources)
        if (strstr(source->bytes, "Unmap"))
            check_source(pass, source);
}

const struct rule input_syntax = {
    .name = "input-syntax",
    .level = LEVEL_WARNING,
    .summary = "A parse error hides an unmap from the analysis",
    .explanation = "The usual cause is a missing header or macro. Give the build's flags with `-p`, `-I` or `-D`.\n",
    .apply = apply,
};
