/* Reads the conditions around a site that the parse skipped, for the macros that would switch it on. */
#include "analysis/link/link.h"
#include "driver/stages.h"

static bool is_site(const struct token *token)
{
    return token->kind == TOKEN_WORD && (token_creates_slice(token) || token_is(token, "clmCreateView") ||
                                         (token_is(token, "createView") && token_is(token_previous(token), "::")));
}

unsigned count_parsed_sites(struct project *project)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    unsigned count = 0;
    FOR_EACH (const struct node *, call, link_known_calls(project))
        count += call_kind(call) == CALL_CREATE_SLICE &&
                 (!call->name.source || g_hash_table_add(seen, (void *)(call->name.source->bytes + call->name.begin)));
    return count;
}

/* Reserved names stand for a platform or a compiler, which no option should pretend to be. */
static bool is_switch(const struct token *token)
{
    const struct token *before = token_previous(token);
    while (token_is(before, "(") || token_is(before, "defined"))
        before = token_previous(before);
    const char *name = span_text(token->span);
    return token->kind == TOKEN_WORD && name[0] != '_' && !g_str_has_prefix(name, "CL_") &&
           !g_str_has_prefix(name, "WIN") && !token_is(token, "defined") && !token_is(before, "!") &&
           !token_is(token_next(token), "(");
}

static void add_switches(struct project *project, const struct token *directive, GPtrArray *switches)
{
    const struct token *word = token_next(directive);
    if (!token_is(word, "if") && !token_is(word, "ifdef") && !token_is(word, "elif"))
        return;
    for (word = token_next(word); word && word->in_directive && !word->starts_directive && !token_is(word, "||");
         word = token_next(word))
        if (is_switch(word))
            list_add_once(switches, g_intern_string(arena_printf(project->arena, "-D%s", span_text(word->span))));
}

static bool is_skipped(const struct project *project, const struct token *token)
{
    FOR_EACH (const struct unit *, unit, project->hosts)
        if (unit_skips(unit, token->span))
            return true;
    return false;
}

static void search_source(struct project *project, struct source *source, GPtrArray *switches)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    FOR_EACH_TOKEN (token, source) {
        const char *word =
            token->starts_directive && token_next(token) ? source->bytes + token_next(token)->span.begin : "";
        if ((g_str_has_prefix(word, "el") || g_str_has_prefix(word, "endif")) && open->len)
            g_ptr_array_set_size(open, (int)open->len - 1);
        if (g_str_has_prefix(word, "if") || g_str_has_prefix(word, "el"))
            g_ptr_array_add(open, (void *)token);
        if (!open->len || !is_site(token) || link_covers(project, token->span))
            continue;
        FOR_EACH (const struct token *, directive, open)
            if (is_skipped(project, token_next(token_next(directive))))
                add_switches(project, directive, switches);
    }
}

GPtrArray *switches_for_sites(struct project *project)
{
    GPtrArray *switches = arena_list(project->arena);
    FOR_EACH (struct source *, source, project->sources)
        search_source(project, source, switches);
    return switches;
}
