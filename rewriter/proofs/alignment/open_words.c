#include "proofs/alignment/open_words.h"
#include "kernels/branches.h"
#include "kernels/signatures.h"
#include "proofs/alignment/aliases.h"
#include "proofs/alignment/describe.h"
#include "scan/scan.h"

#include <string.h>

static const char SPACES[] = "__global global __local local __private private __constant constant __generic generic";

static unsigned flags_of(GHashTable *words, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(words, name));
}

unsigned token_flags(GHashTable *words, const struct token *token)
{
    return token->kind == TOKEN_WORD ? flags_of(words, token_name(token)) & ~(unsigned)(IS_ALIAS | NAMES_VECTOR) : 0;
}

/* Says whether any of the flags is new. */
static bool mark(GHashTable *words, const char *name, unsigned flags)
{
    unsigned before = flags_of(words, name);
    if (flags & ~before)
        g_hash_table_insert(words, (void *)name, GUINT_TO_POINTER(before | flags));
    return flags & ~before;
}

/* What stands between brackets or braces is a size or a field, and chooses no type. */
static unsigned variations_in(GHashTable *words, struct span span)
{
    unsigned flags = 0;
    int depth = 0;
    FOR_EACH_TOKEN_IN (token, span) {
        depth += token_is_any(token, "[ {") - token_is_any(token, "] }");
        const unsigned own = depth > 0 || token->kind != TOKEN_WORD ? 0 : flags_of(words, token_name(token));
        flags |= own & IS_QUALIFIER ? own & (MAY_CHANGE | MAY_MOVE) : own;
    }
    return flags;
}

static bool may_name_vector(struct span body)
{
    FOR_EACH_TOKEN_IN (token, body)
        if (builtin_type_size(token->span) && g_ascii_isdigit(body.source->bytes[token->span.end - 1]))
            return true;
    return false;
}

static unsigned move_if_space(struct span body)
{
    FOR_EACH_TOKEN_IN (token, body)
        if (token_is_any(token, SPACES))
            return MAY_MOVE;
    return 0;
}

/* A macro with parameters gets its type from those, unless it pastes a width to them. */
static unsigned pasting_variations(const struct macro *macro)
{
    FOR_EACH_TOKEN_IN (token, macro->body) {
        const struct token *width = token_is(token, "##") ? token_next(token) : NULL;
        if (width && (is_type_keyword(token_previous(token)) || macro_parameter(macro, width, &(bool){false}) < 0))
            return MAY_WIDEN;
    }
    return 0;
}

/* What a definition that no parse takes may make of a type. A word that the text does not define is an option's. */
static unsigned unparsed_variations(GHashTable *words, const struct type_alias *alias)
{
    const struct directive *directive = directive_of(alias->name);
    if (directive && directive->macro && directive->macro->parameters &&
        directive->macro->name == token_name(alias->name))
        return pasting_variations(directive->macro);
    const bool has_own_names = span_has_word(alias->body, "struct") || span_has_word(alias->body, "__attribute__");
    unsigned flags = 0;
    FOR_EACH_TOKEN_IN (token, alias->body) {
        if (token->kind != TOKEN_WORD || token == alias->name || token_is_any(token, "typedef signed volatile"))
            continue;
        const unsigned known = flags_of(words, token_name(token));
        if (token_is(token, "ext_vector_type"))
            flags |= MAY_WIDEN;
        else if (is_type_keyword(token) || (known & (IS_ALIAS | IS_QUALIFIER | NAMES_VECTOR)) == IS_ALIAS)
            flags |= MAY_GROW;
        else if (known & NAMES_VECTOR || (!known && !has_own_names))
            flags |= IS_UNKNOWN;
    }
    return flags;
}

/* What follows from where an alias stands. */
static unsigned own_variations(struct spellings *spellings, GHashTable *words, const struct type_alias *alias)
{
    struct project *project = spellings->project;
    const char *name = token_name(alias->name);
    if (default_is_open(project, alias)) {
        const struct directive *directive = directive_of(alias->name);
        bool hides = directive && directive->macro && directive->macro->parameters &&
                     host_choices(project)->options == OPTIONS_UNSEEN &&
                     g_ascii_strncasecmp(name, GENERATED_PREFIX, strlen(GENERATED_PREFIX)) != 0;
        return IS_UNKNOWN | move_if_space(alias->body) | (hides ? MAY_HIDE_ACCESS : 0);
    }
    const struct branch *branch = branch_around(alias->name->span);
    if (!branch || branch->is_guard)
        return 0;
    if (spellings_take(spellings, alias->name))
        return MAY_CHANGE;
    return MAY_CHANGE | move_if_space(alias->body) | (may_name_vector(alias->body) ? MAY_WIDEN : 0) |
           (branch_is_never_taken(project, branch) ? 0 : unparsed_variations(words, alias));
}

static bool is_only_qualifiers(GHashTable *words, struct span body)
{
    FOR_EACH_TOKEN_IN (token, body)
        if (!(token_flags(words, token) & IS_QUALIFIER))
            return false;
    return body.begin < body.end;
}

static void spread_marks(GHashTable *words, const GArray *aliases)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = 0; i < aliases->len; i++) {
            const struct type_alias *alias = &g_array_index(aliases, struct type_alias, i);
            grew |=
                mark(words, token_name(alias->name),
                     variations_in(words, alias->body) | (is_only_qualifiers(words, alias->body) ? IS_QUALIFIER : 0));
        }
    }
}

static void mark_aliases(struct spellings *spellings, GHashTable *words, const GArray *aliases)
{
    g_autoptr(GHashTable) bodies = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < aliases->len; i++) {
        struct type_alias *alias = &g_array_index(aliases, struct type_alias, i);
        const char *name = token_name(alias->name);
        const struct span *earlier = g_hash_table_lookup(bodies, name);
        /* A header that is included once for each type has the macro for it defined anew in between. */
        bool is_redefined = earlier && !span_is(alias->body, span_text(*earlier));
        mark(words, name,
             IS_ALIAS | (is_redefined ? MAY_CHANGE : 0) | (may_name_vector(alias->body) ? NAMES_VECTOR : 0));
        g_hash_table_insert(bodies, (void *)name, &alias->body);
    }
    spread_marks(words, aliases);
    for (unsigned i = 0; i < aliases->len; i++) {
        const struct type_alias *alias = &g_array_index(aliases, struct type_alias, i);
        mark(words, token_name(alias->name), own_variations(spellings, words, alias));
    }
    spread_marks(words, aliases);
}

static void mark_options(struct project *project, const struct unit *unit, GHashTable *words)
{
    FOR_EACH (const char *, flag, unit->flags) {
        if (!g_str_has_prefix(flag, "-D"))
            continue;
        const char *name = g_intern_string(arena_copy(project->arena, flag + 2, strcspn(flag + 2, "=(")));
        const char *value = strchr(flag, '=');
        if (value && flags_of(words, g_intern_string(value + 1)) & IS_QUALIFIER)
            mark(words, name, IS_QUALIFIER | MAY_MOVE);
        mark(words, name, option_is_open(project, name) ? IS_UNKNOWN : MAY_CHANGE | MAY_BE_RECORD);
    }
    FOR_EACH (const struct node *, root, unit->roots)
        FOR_EACH_NODE (node, root)
            if (node->type && node->type->element && is_stand_in(node->type->element))
                mark(words, node->type->element->name, IS_UNKNOWN);
}

/* The names of types that a host's pattern takes in, wholly or in part. */
static void mark_replaced(GHashTable *words, const GArray *aliases, struct source *source, const char *pattern)
{
    for (const char *found = source->bytes; (found = strstr(found, pattern)) != NULL; found++) {
        const uint32_t begin = (uint32_t)(found - source->bytes);
        FOR_EACH_TOKEN_IN (token, ((struct span){source, begin, begin + (uint32_t)strlen(pattern)})) {
            bool is_type = builtin_type_size(token->span) && token->span.begin >= begin;
            for (unsigned i = 0; i < aliases->len && !is_type; i++)
                is_type = g_array_index(aliases, struct type_alias, i).name == token && token->span.begin >= begin &&
                          token->span.end <= begin + strlen(pattern);
            if (is_type)
                mark(words, token_name(token), MAY_CHANGE | MAY_WIDEN);
        }
    }
}

static bool has_namesake(const struct project *project, const struct inclusion *inclusion)
{
    g_autofree char *ending = g_strconcat("/", inclusion->written, NULL);
    g_autofree char *folder = g_path_get_dirname(inclusion->directive.source->path);
    g_autofree char *beside = g_canonicalize_filename(inclusion->written, folder);
    FOR_EACH (const char *, path, strcmp(beside, inclusion->source->path) ? inventory_paths(project->inventory) : NULL)
        if (g_str_has_suffix(path, ending) && strcmp(path, inclusion->source->path) != 0)
            return true;
    return false;
}

/* Whether unseen options may give what the parse took from this source: it is a header that -I chooses among several,
 * or a text with kernels of its own that was put first only because it defines a missing name. */
static bool is_guessed_source(const struct project *project, const struct unit *unit, struct source *source)
{
    FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
        if (inclusion->source == source && inclusion->directive.source)
            return has_namesake(project, inclusion);
    FOR_EACH (const struct node *, root, source == unit->source ? NULL : unit->roots)
        if (root->kind == NODE_FUNCTION && root->symbol->is_kernel && root->expansion.source == source)
            return true;
    return false;
}

static void mark_guessed(GHashTable *words, const GArray *aliases)
{
    for (unsigned i = 0; i < aliases->len; i++)
        mark(words, token_name(g_array_index(aliases, struct type_alias, i).name), IS_UNKNOWN);
}

GHashTable *words_of(struct spellings *spellings, const struct unit *unit)
{
    static const char *const QUALIFIERS[] = {"const",    "static",    "inline",    "__global", "global",
                                             "__local",  "local",     "__private", "private",  "__constant",
                                             "constant", "__generic", "generic"};
    static const char *const ADDRESS_SIZED[] = {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"};
    GHashTable *words = g_hash_table_lookup(spellings->words, unit);
    if (words)
        return words;
    words = arena_table(spellings->project->arena);
    g_hash_table_insert(spellings->words, (void *)unit, words);
    for (size_t i = 0; i < G_N_ELEMENTS(QUALIFIERS); i++)
        mark(words, g_intern_string(QUALIFIERS[i]), IS_QUALIFIER);
    for (size_t i = 0; i < G_N_ELEMENTS(ADDRESS_SIZED); i++)
        mark(words, g_intern_string(ADDRESS_SIZED[i]), MAY_CHANGE);
    mark_options(spellings->project, unit, words);

    g_autoptr(GArray) aliases = g_array_new(FALSE, FALSE, sizeof(struct type_alias));
    FOR_EACH (struct source *, source, unit->sources) {
        const GArray *own = source_aliases(spellings->project, source);
        g_array_append_vals(aliases, own->data, own->len);
        if (own->len && host_choices(spellings->project)->options == OPTIONS_UNSEEN &&
            is_guessed_source(spellings->project, unit, source))
            mark_guessed(words, own);
    }
    FOR_EACH (struct source *, source, unit->sources)
        FOR_EACH (const char *, pattern, host_choices(spellings->project)->replaced)
            mark_replaced(words, aliases, source, pattern);
    mark_aliases(spellings, words, aliases);
    return words;
}
