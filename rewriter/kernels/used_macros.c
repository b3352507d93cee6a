/* Which macros a text can come to expand. A header that serves many texts has branches for all of them, and a parse of
 * one that only defines other macros would show nothing new. */
#include "kernels/variant.h"

#include <string.h>

struct word_search {
    GHashTable *used;  /* interned */
    GPtrArray *queued; /* the same, in the order found */
    bool pastes;
};

static void add_words(struct word_search *search, struct span text, const struct macro *macro)
{
    FOR_EACH_TOKEN_IN (token, text) {
        search->pastes |= token_is(token, "##");
        if (token->kind == TOKEN_WORD && (!macro || macro_parameter(macro, token, &(bool){false}) < 0) &&
            g_hash_table_add(search->used, (void *)token_name(token)))
            g_ptr_array_add(search->queued, (void *)token_name(token));
    }
}

static void add_all_but_definitions(struct word_search *search, struct source *source)
{
    uint32_t done = 0;
    FOR_EACH (const struct macro *, macro, source_macros(source)) {
        add_words(search, (struct span){source, done, macro->directive->span.begin}, NULL);
        done = macro->directive->span.end;
    }
    add_words(search, (struct span){source, done, source->size}, NULL);
}

static void add_text(struct word_search *search, struct arena *arena, const char *text)
{
    struct source *source = text ? source_new(arena, "/", "", text, strlen(text)) : NULL;
    if (source)
        add_words(search, (struct span){source, 0, source->size}, NULL);
}

/* `JOIN(LOAD_, WIDTH)` may be any macro that begins with LOAD_. */
static bool may_be_pasted(const struct word_search *search, const char *name)
{
    g_autofree char *start = g_strdup(name);
    for (size_t size = strlen(name) - 1; size > 0; size--) {
        start[size] = '\0';
        if (g_hash_table_contains(search->used, g_quark_to_string(g_quark_try_string(start))))
            return true;
    }
    return false;
}

static void add_pasted(struct word_search *search, const GPtrArray *sources)
{
    FOR_EACH (struct source *, source, search->pastes ? sources : NULL)
        FOR_EACH (const struct macro *, macro, source_macros(source))
            if (!g_hash_table_contains(search->used, macro->name) && may_be_pasted(search, macro->name))
                add_words(search, token_from(source, macro->whole.begin)->span, NULL);
}

GHashTable *find_used_words(const struct text_job *job, const GPtrArray *sources)
{
    struct arena *scratch = arena_new();
    struct word_search search = {g_hash_table_new(NULL, NULL), arena_list(scratch), false};
    FOR_EACH (struct source *, source, sources)
        add_all_but_definitions(&search, source);
    FOR_EACH (const char *, flag, job->survey->project->settings->kernel_flags)
        add_text(&search, scratch, flag);
    FOR_EACH (const struct build_options *, options, job->options)
        FOR_EACH (const struct define *, define, options->defines)
            add_text(&search, scratch, define->value);
    for (unsigned next = 0; next < search.queued->len;) {
        const char *name = search.queued->pdata[next++];
        FOR_EACH (struct source *, source, sources)
            FOR_EACH (const struct macro *, macro, source_macros_named(source, name))
                add_words(&search, macro->body, macro);
        if (next == search.queued->len)
            add_pasted(&search, sources);
    }
    arena_free(scratch);
    return search.used;
}

bool branch_is_used(const struct branch *branch, GHashTable *used)
{
    FOR_EACH_TOKEN_IN (token, branch->code) {
        const struct directive *directive = directive_of(token);
        if (!directive || !(directive->branch || (directive->macro && !g_hash_table_contains(used, directive->name))))
            return true;
        token = token_before(token->span.source, directive->span.end);
    }
    return false;
}
