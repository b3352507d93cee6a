/* Where support code is named: in the files as they are, and in the edits that the other rules have made. */
#include "view/view.h"

#include <string.h>

static bool may_name_support(const char *text)
{
    return strstr(text, "clm") || strstr(text, "CLM_");
}

/* Names that start with `clm_` are the header's own, so a project that has one means another thing. */
static const char *support_named_by(struct project *project, const struct token *token)
{
    const char *word = token->span.source->bytes + token->span.begin;
    if (token->kind != TOKEN_WORD || g_ascii_strncasecmp(word, "clm", 3) != 0 || g_str_has_prefix(word, "clm_"))
        return NULL;
    if (!token_is(token, "clm"))
        return support_section_named(project, span_text(token->span));
    const struct token *colons = token_next(token), *member = token_next(colons);
    return token_is(colons, "::") && member ? support_section_named(project, span_text(member->span)) : NULL;
}

static void add_need(struct pass *pass, GHashTable *needs, struct support_need need)
{
    struct support_need *copy = ARENA_NEW(pass->arena, struct support_need);
    *copy = need;
    g_ptr_array_add(table_list(pass->arena, needs, need.at.source), copy);
}

static void add_needs_in(struct pass *pass, GHashTable *needs, struct source *text, const struct edit *edit)
{
    FOR_EACH_TOKEN (token, may_name_support(text->bytes) ? text : NULL) {
        const char *name = support_named_by(pass->project, token);
        if (name)
            add_need(pass, needs, (struct support_need){edit ? edit->span : token->span, name, edit != NULL});
    }
}

/* A header with no #include may be read before OpenCL's, so the files that use its macros include the support too. */
static void need_where_macros_expand(struct pass *pass, GHashTable *needs, const struct unit *unit)
{
    FOR_EACH (const struct macro_use *, use, unit->macro_uses) {
        struct source *home = use->definition.source;
        if (!home || home == use->invocation.source)
            continue;
        FOR_EACH (const struct support_need *, need, g_hash_table_lookup(needs, home))
            if (need->is_new && span_contains(use->definition, need->at) && source_inclusions(home)->len == 0)
                add_need(pass, needs, (struct support_need){use->invocation, need->name, true});
    }
}

static int by_place(gconstpointer a, gconstpointer b)
{
    return span_compare((*(struct support_need *const *)a)->at, (*(struct support_need *const *)b)->at);
}

GHashTable *gather_needs(struct pass *pass)
{
    GHashTable *needs = arena_table(pass->arena);
    FOR_EACH (struct source *, source, pass->project->sources)
        add_needs_in(pass, needs, source, NULL);
    FOR_EACH (const struct finding *, finding, pass->findings)
        FOR_EACH (const struct edit *, edit, finding->edits)
            if (edit->span.source && may_name_support(edit->text))
                add_needs_in(pass, needs, source_new(pass->arena, "", "", edit->text, strlen(edit->text)), edit);
    FOR_EACH (const struct program *, program, pass->plan->view_programs)
        FOR_EACH (const struct unit *, unit, program->units)
            need_where_macros_expand(pass, needs, unit);
    FOR_EACH (const struct source *, source, pass->project->sources)
        if (g_hash_table_contains(needs, source))
            g_ptr_array_sort(g_hash_table_lookup(needs, source), by_place);
    return needs;
}

enum api api_needed(const struct support_need *need)
{
    return g_ascii_strncasecmp(need->name, "clm", 3) == 0 ? API_C : API_BINDINGS;
}
