/* Which files make up a program, and where they name support code. */
#include "scan/scan.h"
#include "view/view.h"

#include <string.h>

struct needs {
    GHashTable *by_source, *sources_by_program;
    GHashTable *project_sources;
};

static struct needs *needs_for(struct pass *pass)
{
    static const char key;
    struct needs *needs = g_hash_table_lookup(pass->shared, &key);
    if (needs)
        return needs;
    needs = ARENA_NEW(pass->arena, struct needs);
    *needs = (struct needs){arena_table(pass->arena), arena_table(pass->arena), arena_text_table(pass->arena)};
    FOR_EACH (struct source *, source, pass->project->sources)
        g_hash_table_insert(needs->project_sources, (void *)source->path, source);
    g_hash_table_insert(pass->shared, (void *)&key, needs);
    return needs;
}

static const char *support_named_by(const struct token *token)
{
    if (token->kind != TOKEN_WORD || !g_str_has_prefix(token->span.source->bytes + token->span.begin, "clm"))
        return NULL;
    if (!token_is(token, "clm"))
        return support_section_named(token->span);
    const struct token *colons = token_next(token), *member = token_next(colons);
    return token_is(colons, "::") && member ? support_section_named(member->span) : NULL;
}

static void add_need(struct pass *pass, GPtrArray *list, struct need need)
{
    struct need *copy = ARENA_NEW(pass->arena, struct need);
    *copy = need;
    unsigned place = list->len;
    while (place > 0 && ((struct need *)list->pdata[place - 1])->at.begin > need.at.begin)
        place--;
    g_ptr_array_insert(list, (int)place, copy);
}

const GPtrArray *needs_of(struct pass *pass, struct source *source)
{
    GHashTable *table = needs_for(pass)->by_source;
    bool is_known = g_hash_table_contains(table, source);
    GPtrArray *list = table_list(pass->arena, table, source);
    if (is_known || !strstr(source->bytes, "clm"))
        return list;
    FOR_EACH_TOKEN (token, source) {
        const char *name = support_named_by(token);
        if (name)
            add_need(pass, list, (struct need){token->span, name, false});
    }
    return list;
}

void need_support(struct pass *pass, struct span at, const char *name)
{
    add_need(pass, (GPtrArray *)needs_of(pass, at.source), (struct need){at, name, true});
}

static void add_source(struct pass *pass, GPtrArray *sources, const char *path)
{
    struct source *source = path ? g_hash_table_lookup(needs_for(pass)->project_sources, path) : NULL;
    if (source)
        list_add_once(sources, source);
}

/* A header that only an inactive branch includes is in no unit of the program, but another build may read it. */
static void add_inactive_includes(struct pass *pass, const struct unit *unit, GPtrArray *sources)
{
    FOR_EACH (const struct span *, skipped, unit->skipped)
        FOR_EACH_TOKEN_IN (token, *skipped)
            if (included_name(token))
                add_source(pass, sources,
                           scan_find_include(pass->project, skipped->source->path, included_name(token)));
}

/* Nothing links to a file whose code is all inactive, so it goes with every program whose headers it shares. */
static bool is_dormant_part(const struct unit *unit, const GPtrArray *sources)
{
    FOR_EACH (const struct node *, root, unit->roots)
        if (root->expansion.source == unit->source)
            return false;
    return lists_meet(unit->sources, sources);
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp((*(struct source *const *)a)->path, (*(struct source *const *)b)->path);
}

const GPtrArray *program_sources(struct pass *pass, const struct program *program)
{
    GPtrArray *sources = table_list(pass->arena, needs_for(pass)->sources_by_program, program);
    if (sources->len)
        return sources;
    FOR_EACH (const struct unit *, unit, program->units) {
        add_source(pass, sources, unit->source->path);
        FOR_EACH (const struct source *, source, unit->sources)
            add_source(pass, sources, source->path);
        add_inactive_includes(pass, unit, sources);
    }
    FOR_EACH (const struct unit *, unit, program->main ? pass->project->hosts : NULL)
        if (unit->skipped && unit->skipped->len && is_dormant_part(unit, sources))
            add_source(pass, sources, unit->source->path);
    g_ptr_array_sort(sources, by_path);
    return sources;
}

bool program_gains_views(const struct pass *pass, const struct program *program)
{
    FOR_EACH (const struct group *, group, pass->plan->groups)
        FOR_EACH (const struct site *, site, group->form == FORM_VIEW ? group->sites : NULL)
            FOR_EACH (const struct node *, call, site->is_view ? NULL : site->calls)
                if (list_has(call->unit->programs, program))
                    return true;
    return false;
}
