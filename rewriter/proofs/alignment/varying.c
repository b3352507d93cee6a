#include "proofs/alignment/varying.h"
#include "edit/embedding_map.h"
#include "proofs/alignment/aliases.h"
#include "proofs/alignment/describe.h"

#include <string.h>

enum {
    IS_UNKNOWN = MAY_CHANGE | MAY_WIDEN | MAY_BE_RECORD,
    IS_QUALIFIER = 16, /* beside the variations: a word that stands for `__global` or the like */
};

static const char SPACES[] = "__global global __local local __private private __constant constant __generic generic";

static unsigned flags_of(GHashTable *words, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(words, name));
}

static unsigned token_flags(GHashTable *words, const struct token *token)
{
    return token->kind == TOKEN_WORD ? flags_of(words, token_name(token)) : 0;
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
        flags |= depth > 0 ? 0 : token_flags(words, token);
    }
    return flags & (IS_UNKNOWN | MAY_MOVE);
}

static bool is_configured(const struct settings *settings, const char *name)
{
    FOR_EACH (const char *, flag, settings->kernel_flags)
        if (g_str_has_prefix(flag, "-D") && g_str_has_prefix(flag + 2, name) && flag[2 + strlen(name)] == '=')
            return true;
    return false;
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

/* What follows from where an alias stands. */
static unsigned own_variations(struct spellings *spellings, const struct type_alias *alias)
{
    const char *name = token_name(alias->name);
    if (alias_is_default(alias) && host_choices(spellings->project)->may_define_any &&
        !is_configured(spellings->project->settings, name))
        return IS_UNKNOWN | move_if_space(alias->body);
    const struct branch *branch = branch_around(alias->name->span);
    if (!branch || branch->is_guard)
        return 0;
    if (spellings_take(spellings, alias->name))
        return MAY_CHANGE;
    return MAY_CHANGE | move_if_space(alias->body) | (may_name_vector(alias->body) ? MAY_WIDEN : 0);
}

static bool is_only_qualifiers(GHashTable *words, struct span body)
{
    FOR_EACH_TOKEN_IN (token, body)
        if (!(token_flags(words, token) & IS_QUALIFIER))
            return false;
    return body.begin < body.end;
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
        mark(words, name, own_variations(spellings, alias) | (is_redefined ? MAY_CHANGE : 0));
        g_hash_table_insert(bodies, (void *)name, &alias->body);
    }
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

/* The value of a piece of text that the host supplies is only a guess. */
static void mark_options(struct project *project, const struct unit *unit, GHashTable *words)
{
    FOR_EACH (const char *, flag, unit->flags) {
        if (!g_str_has_prefix(flag, "-D"))
            continue;
        const char *name = g_intern_string(arena_copy(project->arena, flag + 2, strcspn(flag + 2, "=(")));
        bool is_open =
            (g_str_has_prefix(name, MASK_PREFIX) || g_hash_table_contains(host_choices(project)->formatted, name)) &&
            !is_configured(project->settings, name);
        const char *value = strchr(flag, '=');
        if (value && flags_of(words, g_intern_string(value + 1)) & IS_QUALIFIER)
            mark(words, name, IS_QUALIFIER | MAY_MOVE);
        mark(words, name, is_open ? IS_UNKNOWN : MAY_CHANGE | MAY_BE_RECORD);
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

static void add_aliases(struct project *project, struct source *source, GArray *aliases)
{
    static const char question;
    GArray **own = (GArray **)project_memo(project, (struct memo_key){&question, source, NULL, 0});
    if (!*own) {
        *own = g_array_new(FALSE, FALSE, sizeof(struct type_alias));
        read_aliases(source, arena_adopt(project->arena, *own, (GDestroyNotify)g_array_unref));
    }
    g_array_append_vals(aliases, (*own)->data, (*own)->len);
}

/* The flags of each word that has any, by its interned name. */
static GHashTable *words_of(struct spellings *spellings, const struct unit *unit)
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
    FOR_EACH (struct source *, source, unit->sources)
        add_aliases(spellings->project, source, aliases);
    FOR_EACH (struct source *, source, unit->sources)
        FOR_EACH (const char *, pattern, host_choices(spellings->project)->replaced)
            mark_replaced(words, aliases, source, pattern);
    mark_aliases(spellings, words, aliases);
    return words;
}

unsigned word_variations(struct spellings *spellings, const struct unit *unit, const struct token *word)
{
    unsigned flags = token_flags(words_of(spellings, unit), word);
    return flags & IS_QUALIFIER ? 0 : flags;
}

struct node *pointer_source(const struct node *pointer)
{
    for (;;) {
        pointer = node_unparen(pointer);
        if (pointer->kind != NODE_BINARY || (pointer->op != OP_ADD && pointer->op != OP_SUBTRACT))
            return (struct node *)pointer;
        pointer = node_child(pointer, node_child(pointer, 0)->type->kind == TYPE_INTEGER);
    }
}

struct span cast_type_span(const struct node *cast)
{
    const struct token *open =
        cast->place == PLACE_NONE ? NULL : token_from(cast->spelling.source, cast->spelling.begin);
    const struct token *close = token_is(open, "(") ? token_partner(open) : NULL;
    if (!close || close->span.end >= cast->spelling.end)
        return (struct span){0};
    return span_join(token_next(open)->span, token_previous(close)->span);
}

struct span declared_type_span(const struct symbol *symbol)
{
    const struct token *last = symbol ? token_before(symbol->at.source, symbol->at.begin) : NULL, *first = NULL;
    for (const struct token *token = last; token && token->in_directive == last->in_directive;
         token = token_previous(token)) {
        bool ends_list = token_is(token, ",") && symbol->kind == SYMBOL_PARAMETER;
        if (ends_list || token_is(token, "(") || token_is(token, ";") || token_is(token, "{") || token_is(token, "}") ||
            token_is(token, "define"))
            break;
        if (token_is(token, ")") && !(token = token_partner(token)))
            return (struct span){0};
        first = token;
    }
    return first ? span_join(first->span, last->span) : (struct span){0};
}

/* The cast, name, member or call that says what a pointer expression points at. */
static const struct node *type_giver(const struct node *pointer)
{
    for (;;) {
        pointer = pointer_source(pointer);
        if (pointer->kind == NODE_CAST || pointer->symbol || !pointer->count)
            return pointer;
        bool is_last = pointer->kind == NODE_CHOICE || pointer->op == OP_COMMA;
        pointer = node_child(pointer, is_last ? pointer->count - 1 : 0);
    }
}

static bool is_macro_parameter(const struct token *token)
{
    const struct directive *directive = directive_of(token);
    return directive && directive->macro && macro_parameter(directive->macro, token, &(bool){false}) >= 0;
}

static void add_word(struct written_type *type, const struct token *word, unsigned flags)
{
    if (flags & MAY_MOVE)
        type->variations |= MAY_CHANGE | MAY_MOVE;
    if (!flags || flags & IS_QUALIFIER)
        return;
    type->variations |= flags;
    type->word = type->word ? type->word : token_name(word);
}

/* Where a macro writes the type, any varying word that the invocation holds may choose it, except in a number. */
static void read_invocation(struct written_type *type, GHashTable *words, const struct node *giver)
{
    const struct node *written = giver->kind == NODE_CAST || !giver->symbol ? giver : giver->symbol->definition;
    if (!written)
        return;
    FOR_EACH_TOKEN_IN (token, written->expansion) {
        bool is_number = false;
        for (const struct node *node = written; node && token_flags(words, token); node = node_next(node, written))
            is_number |= node->type && node->type->kind == TYPE_INTEGER && span_contains(node->spelling, token->span);
        add_word(type, token, is_number ? 0 : token_flags(words, token));
    }
}

/* Reads the words before the first `*` or `[`. A built-in type's name among them settles the matter.
 * Says whether a macro's parameter has a part in the type. */
static bool read_type(struct written_type *type, GHashTable *words)
{
    bool has_parameter = false;
    int depth = 0;
    FOR_EACH_TOKEN_IN (token, type->at) {
        if (depth == 0 && token_is_any(token, "* ["))
            break;
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth == 0 && builtin_type_size(token->span) && !token_flags(words, token) &&
            !token_is(token_next(token), "##")) {
            *type = (struct written_type){type->at, type->variations & MAY_MOVE ? MAY_CHANGE | MAY_MOVE : 0, NULL};
            return false;
        }
        has_parameter |= is_macro_parameter(token);
        add_word(type, token, is_macro_parameter(token) ? 0 : token_flags(words, token));
    }
    return has_parameter;
}

struct written_type written_pointee(struct spellings *spellings, const struct node *pointer, struct span place)
{
    GHashTable *words = words_of(spellings, pointer->unit);
    const struct node *giver = type_giver(pointer);
    struct written_type type = {.at = giver->kind == NODE_CAST ? cast_type_span(giver)
                                                               : declared_type_span(giver->symbol)};
    bool has_parameter = type.at.source && read_type(&type, words);
    if (has_parameter || !type.at.source)
        read_invocation(&type, words, giver);
    if (has_parameter && span_contains(macro_around(type.at), place))
        type.variations |= MAY_CHANGE;
    if (pointer->type->element && is_stand_in(pointer->type->element))
        type.variations |= IS_UNKNOWN;
    return type;
}
