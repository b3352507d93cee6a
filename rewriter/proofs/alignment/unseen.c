/* Each skipped stretch of a unit is read once, and so is each function, so the time grows only with the text. */
#include "proofs/alignment/unseen.h"
#include "kernels/branches.h"
#include "proofs/alignment/describe.h"
#include "proofs/alignment/varying.h"

#include <string.h>

struct unseen_search {
    struct spellings *spellings;
    const struct unit *unit;
    struct pointers *pointers;
    GPtrArray *accesses;
    GPtrArray *functions; /* by place */
    GHashTable *texts;    /* by function: the spans in it that this parse does not show */
    GHashTable *variants; /* by name: struct other_meaning */
    uint32_t widest;      /* in all the unit's sources; 0 until it is needed */
};

/* Another body for a function, or another definition of a macro, that no parse takes. */
struct other_meaning {
    struct span at;
    uint32_t widest;
};

static bool may_be_pointee(const struct token *type)
{
    static const char QUALIFIERS[] = "const volatile __global global";
    const struct token *before = token_previous(type), *after = token_next(type);
    while (token_is_any(before, QUALIFIERS))
        before = token_previous(before);
    while (token_is_any(after, QUALIFIERS))
        after = token_next(after);
    if (token_is_any(before, "__local local __constant constant __private private"))
        return false;
    const struct token *outer = token_previous(before);
    bool is_renamed = token_is(before, "typedef") || token_is(outer, "using") || token_is(before, "=") ||
                      (type->in_directive && token_is(outer, "define"));
    bool is_cast_or_size = token_is(before, "(") && token_is(after, ")") &&
                           (!outer || outer->kind != TOKEN_WORD || token_is_any(outer, "sizeof vec_step return"));
    bool is_argument = token_is_any(before, "< ( ,") && token_is_any(after, "> ) ,") && !is_cast_or_size;
    return token_is_any(after, "* &") || is_renamed || is_argument;
}

static bool is_global_pointee(const struct token *type)
{
    const struct token *before = token_previous(type);
    before = token_is(before, "const") ? token_previous(before) : before;
    return token_is_any(before, "__global global") && token_is_any(token_next(type), "* const");
}

/* The alignment of the widest type that a stretch of text makes a global pointer to, or gives another name.
 * Assembly needs no type to move a vector. */
static uint32_t widest_pointee(const struct unseen_search *search, struct span span)
{
    uint32_t widest = 1;
    FOR_EACH_TOKEN_IN (token, span) {
        uint32_t size = builtin_type_size(token->span);
        if (size > widest && may_be_pointee(token))
            widest = size;
        if (token_is_any(token, ASSEMBLY) ||
            (is_global_pointee(token) && word_variations(search->spellings, search->unit, token) & MAY_WIDEN))
            return WIDEST_ALIGNMENT;
    }
    return widest;
}

static uint32_t widest_in_unit(struct unseen_search *search)
{
    FOR_EACH (struct source *, source, search->widest ? NULL : search->unit->sources) {
        uint32_t widest = widest_pointee(search, (struct span){source, 0, source->size});
        search->widest = MAX(search->widest, widest);
    }
    FOR_EACH (const char *, flag, search->widest < WIDEST_ALIGNMENT ? search->unit->flags : NULL) {
        const char *value = g_str_has_prefix(flag, "-D") ? strchr(flag, '=') : NULL;
        uint32_t size = value ? builtin_name_size(value + 1) : 0;
        search->widest = MAX(search->widest, size);
    }
    return search->widest;
}

/* One function being searched. */
struct unseen_function {
    struct unseen_search *search;
    GHashTable *pointers; /* lists of NODE_VARIABLE, by name */
    GHashTable *needs;    /* the most that each has been held to */
    GHashTable *macros;   /* those that have been read */
};

static void add_use(struct unseen_function *function, const struct node *variable, struct span at, uint32_t need)
{
    if (need <= GPOINTER_TO_UINT(g_hash_table_lookup(function->needs, variable)))
        return;
    g_hash_table_insert(function->needs, (void *)variable, GUINT_TO_POINTER(need));
    g_ptr_array_add(function->search->accesses, pointers_fix_variable(function->search->pointers, variable->symbol, at,
                                                                      need, "code that was not parsed"));
}

/* `.mass` shows a struct, and `.xy` does not. */
static bool selects_field(const struct token *sign)
{
    const struct token *name = token_is_any(sign, ". ->") ? token_next(sign) : NULL;
    return name && !g_regex_match_simple("^([xyzwrgba]{1,4}|[sS][[:xdigit:]]+|lo|hi|even|odd)$", token_name(name),
                                         G_REGEX_RAW, 0);
}

/* A pointer that is only indexed needs what its own type does. */
static uint32_t need_of_use(struct unseen_search *search, const struct node *variable, const struct token *name)
{
    const struct token *next = token_next(name);
    bool is_indexed = token_is_any(next, "[ ->") && !token_is(token_previous(name), "&");
    if (!is_indexed)
        return widest_in_unit(search);
    bool is_record = variable->type->element->kind == TYPE_RECORD ||
                     selects_field(token_is(next, "[") ? token_next(token_partner(next)) : next);
    bool may_widen =
        !is_record && written_pointee(search->spellings, variable, (struct span){0}).variations & MAY_WIDEN;
    return may_widen ? WIDEST_ALIGNMENT : 1;
}

static void find_in_text(struct unseen_function *function, struct span text);

static void find_in_macros(struct unseen_function *function, const char *name)
{
    if (!g_hash_table_add(function->macros, (void *)name) || g_str_has_prefix(name, GENERATED_PREFIX))
        return;
    FOR_EACH (struct source *, source, function->search->unit->sources)
        FOR_EACH (const struct macro *, macro, source_macros_named(source, name))
            find_in_text(function, macro->body);
}

static void find_in_text(struct unseen_function *function, struct span text)
{
    struct unseen_search *search = function->search;
    FOR_EACH_TOKEN_IN (token, text) {
        const struct directive *directive = token->in_directive ? directive_of(token) : NULL;
        bool is_code = !directive || (directive->macro && span_contains(directive->macro->body, token->span));
        if (token->kind != TOKEN_WORD || !is_code || token_is_any(token_previous(token), ". ->") ||
            spellings_cover(search->spellings, token->span) ||
            branch_is_never_taken(search->spellings->project, branch_around(token->span)))
            continue;
        if (directive && macro_parameter(directive->macro, token, &(bool){false}) >= 0)
            continue;
        FOR_EACH (const struct node *, variable, g_hash_table_lookup(function->pointers, token_name(token)))
            add_use(function, variable, token->span, need_of_use(search, variable, token));
        if (!spellings_expand(search->spellings, token->span))
            find_in_macros(function, token_name(token));
    }
}

/* A macro that an option may replace may do anything with a pointer that it is given. */
static void find_in_arguments(struct unseen_function *function, const struct token *macro)
{
    const struct token *close = token_is(token_next(macro), "(") ? token_partner(token_next(macro)) : NULL;
    for (const struct token *token = macro; close && token < close; token = token_next(token))
        if (token->kind == TOKEN_WORD && !token_is_any(token_next(token), "[ ->") &&
            !token_is(token_previous(token), "*"))
            FOR_EACH (const struct node *, variable, g_hash_table_lookup(function->pointers, token_name(token)))
                add_use(function, variable, token->span, WIDEST_ALIGNMENT);
}

static void find_in_function(struct unseen_search *search, const struct node *root)
{
    struct arena *arena = search->spellings->project->arena;
    const GPtrArray *texts = g_hash_table_lookup(search->texts, root);
    const bool has_open_macros = host_choices(search->spellings->project)->options == OPTIONS_UNSEEN;
    if (!texts && !g_hash_table_size(search->variants) && !has_open_macros)
        return;
    struct unseen_function function = {search, arena_table(arena), arena_table(arena), arena_table(arena)};
    const struct other_meaning *widest = NULL;
    FOR_EACH_TOKEN_IN (token, root->expansion) {
        const struct other_meaning *other =
            token->kind == TOKEN_WORD ? g_hash_table_lookup(search->variants, token_name(token)) : NULL;
        widest = other && (!widest || other->widest > widest->widest) ? other : widest;
    }
    FOR_EACH_NODE (node, root) {
        if (node->kind != NODE_VARIABLE || !node->symbol || node->type->kind != TYPE_POINTER || !node->type->element)
            continue;
        g_ptr_array_add(table_list(arena, function.pointers, node->symbol->name), node);
        if (widest)
            add_use(&function, node, widest->at, widest->widest);
    }
    FOR_EACH (const struct span *, text, texts)
        find_in_text(&function, *text);
    FOR_EACH_TOKEN_IN (token, root->expansion)
        if (has_open_macros && word_variations(search->spellings, search->unit, token) & MAY_HIDE_ACCESS)
            find_in_arguments(&function, token);
}

static bool may_dereference(struct span text)
{
    FOR_EACH_TOKEN_IN (token, text)
        if (token_is_any(token, "* [ ->"))
            return true;
    return false;
}

/* A helper that only an unparsed macro calls may do with a pointer whatever the unit's text does. */
static bool names_helper(const struct unseen_search *search, struct span text)
{
    FOR_EACH_TOKEN_IN (token, text)
        FOR_EACH (const struct node *, function, token->kind == TOKEN_WORD ? search->functions : NULL)
            if (!function->symbol->is_kernel && token_is(token, function->symbol->name))
                return true;
    return false;
}

/* The text that gives a name in a skipped stretch another meaning; no place if it has none that matters. */
static struct span meaning_of(const struct unseen_search *search, const struct token *name, struct span skipped)
{
    const struct directive *directive = directive_of(name);
    if (name->kind != TOKEN_WORD || g_str_has_prefix(token_name(name), GENERATED_PREFIX))
        return (struct span){0};
    if (directive) {
        const struct macro *macro = directive->macro;
        bool matters = macro && macro->whole.begin == name->span.begin && !spellings_take(search->spellings, name) &&
                       ((macro->parameters && may_dereference(macro->body)) || names_helper(search, macro->body));
        return matters ? macro->body : (struct span){0};
    }
    const struct token *close = token_is(token_next(name), "(") ? token_partner(token_next(name)) : NULL;
    const struct token *end = token_is(token_next(close), "{") ? token_partner(token_next(close)) : NULL;
    if (!close || token_is_any(name, "if for while switch") || spellings_cover(search->spellings, name->span))
        return (struct span){0};
    if (end && span_contains(skipped, end->span))
        return span_join(name->span, end->span);
    return token_next(close) && token_next(close)->starts_directive ? span_join(name->span, close->span)
                                                                    : (struct span){0};
}

static void add_variants(struct unseen_search *search, struct span skipped)
{
    struct project *project = search->spellings->project;
    FOR_EACH_TOKEN_IN (name, skipped) {
        const struct span meaning = meaning_of(search, name, skipped);
        if (!meaning.source || branch_is_never_taken(project, branch_around(name->span)))
            continue;
        const struct other_meaning *known = g_hash_table_lookup(search->variants, token_name(name));
        struct other_meaning *other = ARENA_NEW(project->arena, struct other_meaning);
        *other = (struct other_meaning){name->span, name->in_directive && names_helper(search, meaning)
                                                        ? widest_in_unit(search)
                                                        : widest_pointee(search, meaning)};
        if (!known || known->widest < other->widest)
            g_hash_table_insert(search->variants, (void *)token_name(name), other);
    }
}

static int compare_functions(gconstpointer a, gconstpointer b)
{
    return span_compare((*(struct node *const *)a)->expansion, (*(struct node *const *)b)->expansion);
}

static const struct node *function_around(const struct unseen_search *search, struct span span)
{
    unsigned low = 0, high = search->functions->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (span_compare(span_start(((struct node *)search->functions->pdata[middle])->expansion), span) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    const struct node *function = low ? search->functions->pdata[low - 1] : NULL;
    return function && span_contains(function->expansion, span) ? function : NULL;
}

static bool has_error_in(const struct unit *unit, const struct node *function)
{
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
        if (diagnostic->is_error &&
            (span_contains(function->expansion, diagnostic->at) || span_contains(function->spelling, diagnostic->at)))
            return true;
    return false;
}

void find_unseen_uses(struct spellings *spellings, const struct unit *unit, struct pointers *pointers,
                      GPtrArray *accesses)
{
    struct arena *arena = spellings->project->arena;
    struct unseen_search search = {spellings,          unit, pointers, accesses, arena_list(arena), arena_table(arena),
                                   arena_table(arena), 0};
    FOR_EACH (struct node *, root, unit->roots) {
        if (root->kind != NODE_FUNCTION || !function_body(root) || is_generated(root->symbol))
            continue;
        g_ptr_array_add(search.functions, root);
        if (has_error_in(unit, root))
            g_ptr_array_add(table_list(arena, search.texts, root), &root->expansion);
        if (has_error_in(unit, root) && root->place == PLACE_MACRO)
            g_ptr_array_add(table_list(arena, search.texts, root), &root->spelling);
    }
    g_ptr_array_sort(search.functions, compare_functions);
    FOR_EACH (struct span *, skipped, unit->skipped) {
        const struct node *function = function_around(&search, *skipped);
        if (function)
            g_ptr_array_add(table_list(arena, search.texts, function), skipped);
        add_variants(&search, *skipped);
    }
    FOR_EACH (const struct node *, function, search.functions)
        find_in_function(&search, function);
}
