/* Finds the texts that a host puts before a kernel's, by the names that the kernel misses and they define. */
#include "kernels/variant.h"
#include "model/directive.h"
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

static bool has_body_of(struct source *source, const char *name)
{
    for (const struct token *word = word_from(source, 0, name); word; word = word_from(source, word->span.end, name))
        if (token_is(token_next(word), "(") && token_is(token_next(token_partner(token_next(word))), "{"))
            return true;
    return false;
}

/* Generated definitions are alike in every text, and have guards. */
static bool spells_macro_of(struct source *source, struct source *other)
{
    FOR_EACH (const struct macro *, macro, source_macros(other))
        if (g_ascii_strncasecmp(macro->name, "clm_", strlen("clm_")) != 0 && word_from(source, 0, macro->name))
            return true;
    return false;
}

/* The one text of the job's programs with a function's body, if it reads the same alone and joined; else NULL. */
static struct source *find_body(const struct variant *variant, const char *name)
{
    const struct candidate *own = variant->job->candidate;
    struct source *found = NULL;
    FOR_EACH (const struct candidate *, other, variant->job->survey->candidates) {
        if (!has_body_of(other->text.source, name))
            continue;
        if (found || !lists_meet(own->text.programs, other->text.programs) || other->may_hold_kernels)
            return NULL;
        found = other->text.source;
    }
    if (!found || list_has(variant->unit->sources, found))
        return NULL;
    return spells_macro_of(found, own->text.source) || spells_macro_of(own->text.source, found) ? NULL : found;
}

static bool has_errors(const struct unit *unit)
{
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
        if (diagnostic->is_error)
            return true;
    return unit->failure;
}

bool supply_bodies(struct variant *variant)
{
    struct text_job *job = variant->job;
    GPtrArray *preludes = job->candidate->preludes;
    bool has_changed = false;
    if (job->variants->len > 1)
        return false;
    if (has_errors(variant->unit)) {
        FOR_EACH (struct source *, text, job->linked)
            has_changed |= g_ptr_array_remove(preludes, text);
        return has_changed;
    }
    FOR_EACH (const struct node *, root, variant->unit->roots) {
        bool is_missing = root->kind == NODE_FUNCTION && !root->symbol->definition;
        struct source *text = is_missing ? find_body(variant, root->symbol->name) : NULL;
        if (text && list_add_once(job->linked, text))
            has_changed |= list_add_once(preludes, text);
    }
    return has_changed;
}
