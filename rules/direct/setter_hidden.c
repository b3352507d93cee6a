/* Finds setters by token that no syntax tree holds. Nothing can be written beside one, so it would keep a stale offset.
 */
#include "analysis/link/link.h"
#include "direct/expression.h"
#include "direct/setter.h"
#include "model/token.h"

#include <stdlib.h>

static bool is_listed(GHashTable *names, const struct token *token)
{
    g_autofree char *word = token->kind == TOKEN_WORD ? g_strndup(token->span.source->bytes + token->span.begin,
                                                                  token->span.end - token->span.begin)
                                                      : NULL;
    return word && g_hash_table_contains(names, word);
}

static void add_macros(GHashTable *names, struct source *source)
{
    const struct token *macro = NULL;
    FOR_EACH_TOKEN (token, source) {
        if (token->starts_directive)
            macro = token_is(token_next(token), "define") ? token_next(token_next(token)) : NULL;
        else if (macro && token->in_directive && token > macro && is_listed(names, token))
            g_hash_table_add(names, (void *)span_text(macro->span));
    }
}

/* The OpenCL calls, the wrappers that are told the index, and the macros that invoke either. */
static GHashTable *setter_names(struct pass *pass)
{
    GHashTable *names = arena_text_table(pass->arena);
    g_hash_table_add(names, "clSetKernelArg");
    g_hash_table_add(names, "clSetKernelArgSVMPointer");
    g_hash_table_add(names, "setArg");
    FOR_EACH (struct binding *, binding, pass->project->bindings) {
        const struct node *index = call_argument(binding->call, ROLE_INDEX);
        for (const struct frame *frame = binding->frame; (index = expression_passed(pass->project, frame, index));
             frame = frame->caller)
            g_hash_table_add(names, (void *)frame->function->symbol->name);
    }
    FOR_EACH (struct source *, source, pass->project->sources)
        add_macros(names, source);
    return names;
}

static bool invokes_macro(const struct project *project, struct span token)
{
    FOR_EACH (struct unit *, unit, project->hosts)
        if (list_has(unit->sources, token.source))
            FOR_EACH (struct macro_use *, use, unit->macro_uses)
                if (use->invocation.source == token.source && use->invocation.begin == token.begin)
                    return true;
    return false;
}

static const GPtrArray *hidden_setters(struct pass *pass)
{
    static const char key;
    GPtrArray *hidden = g_hash_table_lookup(pass->shared, &key);
    if (hidden)
        return hidden;
    g_hash_table_insert(pass->shared, (void *)&key, hidden = arena_list(pass->arena));
    GHashTable *names = setter_names(pass);
    FOR_EACH (struct source *, source, pass->project->sources)
        FOR_EACH_TOKEN (token, source)
            if (!token->in_directive && token_is(token_next(token), "(") && is_listed(names, token) &&
                !link_covers(pass->project, token->span) && !invokes_macro(pass->project, token->span))
                g_ptr_array_add(hidden, (void *)token);
    return hidden;
}

static bool is_size_of_scalar(struct span size)
{
    return g_regex_match_simple(
        "^\\s*sizeof\\s*\\(\\s*(cl_|unsigned )?u?(char|short|int|long|float|double|size_t)\\d*\\s*\\)\\s*$",
        span_text(size), G_REGEX_RAW, 0);
}

/* A literal index or a scalar's size may show that an OpenCL call sets something else. */
static bool may_set(const struct token *callee, int index)
{
    bool is_method = token_is(callee, "setArg");
    g_autoptr(GArray) arguments = token_arguments(token_next(callee));
    if (!arguments || arguments->len < 2 || (!is_method && !token_is(callee, "clSetKernelArg")))
        return true;
    g_autofree char *written = g_strstrip(g_strdup(span_text(g_array_index(arguments, struct span, !is_method))));
    gint64 number;
    if (g_ascii_string_to_signed(written, 10, 0, G_MAXINT, &number, NULL) && number != index)
        return false;
    return arguments->len < 3 || !is_size_of_scalar(g_array_index(arguments, struct span, arguments->len - 2));
}

/* A file that no unit reads may belong to any program. */
static bool shares_program(const struct project *project, const struct source *source, const struct unit *with)
{
    bool is_read = false;
    FOR_EACH (struct unit *, unit, project->hosts) {
        if (!list_has(unit->sources, source))
            continue;
        if (unit == with || lists_meet(unit->programs, with->programs))
            return true;
        is_read = true;
    }
    return !is_read;
}

struct span setter_hidden(struct pass *pass, const struct binding *binding)
{
    FOR_EACH (const struct token *, token, hidden_setters(pass))
        if (may_set(token, binding->index) && shares_program(pass->project, token->span.source, binding->call->unit))
            return token->span;
    return (struct span){0};
}
