/* Finds the texts that a host puts before a kernel's, by the names that the kernel misses and they define. */
#include "kernels/variant.h"
#include "model/path.h"

#include <string.h>

enum presence { NOT_DEFINED, DEFINED, DEFINED_UNDER_CONDITION };

/* Outside all functions, a word before punctuation is being declared, unless it is a value or a macro's use. */
static bool is_declarator(const struct token *word)
{
    const struct token *before = token_previous(word), *after = token_next(word);
    bool starts_declaration = !before || before->in_directive || token_is_any(before, "} ; )");
    if (!after || after->kind != TOKEN_PUNCTUATION || token_is(after, "*") || token_is(before, "="))
        return false;
    return !(starts_declaration && token_is(after, "("));
}

static GHashTable *index_definitions(struct arena *arena, struct source *source)
{
    GHashTable *names = arena_table(arena);
    struct nesting nesting = {0};
    FOR_EACH_TOKEN (token, source) {
        nesting_step(&nesting, token);
        bool defines = token->in_directive ? directive_starts(token_previous(token_previous(token)), DIRECTIVE_DEFINE)
                                           : nesting_is_file_scope(&nesting) && is_declarator(token);
        if (defines && token->kind == TOKEN_WORD && !g_hash_table_contains(names, token_name(token)))
            g_hash_table_insert(names, (void *)token_name(token),
                                GINT_TO_POINTER(nesting.conditions > 0 ? DEFINED_UNDER_CONDITION : DEFINED));
    }
    return names;
}

/* The name is interned. */
static enum presence definition_in(struct kernel_survey *survey, struct source *source, const char *name)
{
    if (!strstr(source->bytes, name))
        return NOT_DEFINED;
    if (!g_hash_table_contains(survey->definitions, source))
        g_hash_table_insert(survey->definitions, source, index_definitions(survey->arena, source));
    return GPOINTER_TO_INT(g_hash_table_lookup(g_hash_table_lookup(survey->definitions, source), name));
}

bool defines_in_some_branch(const struct variant *variant, const char *name)
{
    FOR_EACH (struct source *, source, variant->unit->sources)
        if (!list_has(variant->job->candidate->preludes, source) &&
            definition_in(variant->job->survey, source, name) == DEFINED_UNDER_CONDITION)
            return true;
    return false;
}

static bool declares_same_kernels(const struct candidate *a, const struct candidate *b)
{
    return a == b || list_has(a->text.copies, &b->text);
}

/* Prefers a text that is kept in the same way, then a near one, then one without kernels of its own. */
static struct source *find_prelude(const struct text_job *job, const char *name)
{
    const struct candidate *own = job->candidate, *best = NULL;
    unsigned best_score = 0;
    FOR_EACH (const struct candidate *, other, job->survey->candidates) {
        unsigned closeness = other->home == own->home ? 100 : path_closeness(other->home->path, own->home->path);
        unsigned score = 1 + 1000 * (!other->literal == !own->literal) + 2 * closeness + (other->signatures->len == 0);
        bool may_meet = own->text.programs->len == 0 || lists_meet(own->text.programs, other->text.programs);
        if (score <= best_score || !may_meet || declares_same_kernels(own, other) ||
            definition_in(job->survey, other->text.source, name) == NOT_DEFINED)
            continue;
        best = other;
        best_score = score;
    }
    if (!best && own->follows_headers)
        return find_type_header(job->survey, name);
    return best ? best->text.source : NULL;
}

/* What the preludes themselves miss goes before them. */
bool supply_prelude(struct variant *variant, const struct token *use, const char *name)
{
    GPtrArray *preludes = variant->job->candidate->preludes;
    struct source *prelude = find_prelude(variant->job, name);
    unsigned position, user;
    if (!prelude)
        return false;
    bool is_listed = g_ptr_array_find(preludes, prelude, &position);
    if (!g_ptr_array_find(preludes, use->span.source, &user))
        user = preludes->len;
    if (is_listed && position <= user)
        return !list_has(variant->unit->sources, prelude); /* added in this round already */
    if (list_has(variant->unit->sources, prelude) && !is_listed)
        return false;
    g_ptr_array_remove(preludes, prelude);
    g_ptr_array_insert(preludes, (int)user, prelude);
    return true;
}
