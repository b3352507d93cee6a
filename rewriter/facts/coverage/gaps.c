#include "facts/coverage/gaps.h"

#include "facts/coverage/coverage.h"
#include "facts/link/link.h"

enum { NESTED_USES = 2000, PAGE_BYTES = 2048 };

const char CAUSE_ERROR[] = "a statement that does not parse";

struct finder {
    struct project *project;
    const struct unit *unit;
    struct rivalry *rivalry;
    GHashTable *functions; /* the start of a page of text -> the unit's own NODE_FUNCTIONs that touch it */
    GHashTable *statics;   /* the names of what has no linkage */
    GHashTable *searched;  /* the macros that lead to none of them, or are being looked into */
    GPtrArray *gaps;
    GArray *words;        /* of the gap that is being read */
    GHashTable *expanded; /* the macros that it has been through */
    unsigned budget;      /* of macros to look into */
};

/* One use of a macro, inside the uses that bring it in. */
struct invocation {
    const struct macro *macro;
    const GArray *arguments; /* struct span; NULL if it has none */
    const struct invocation *outer;
};

/* Each file that includes a header has static variables and functions of its own. A macro of any build may name them.
 */
static bool names_static(const struct finder *finder, struct span text)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_ptr_array_add(texts, &text);
    FOR_EACH (const struct span *, next, texts) {
        FOR_EACH_TOKEN_IN (token, *next) {
            if (token->kind != TOKEN_WORD)
                continue;
            if (g_hash_table_contains(finder->statics, token_name(token))) {
                g_hash_table_remove_all(finder->searched);
                return true;
            }
            FOR_EACH (struct definition *, definition, definitions_named(finder->rivalry, token_name(token)))
                if (definition->macro && g_hash_table_add(finder->searched, definition))
                    g_ptr_array_add(texts, &definition->body);
        }
    }
    return false;
}

static bool is_own_function(const struct unit *unit, const struct node *root)
{
    return root->kind == NODE_FUNCTION && root->unit == unit && function_body(root);
}

/* There are several around a lambda's text, and a template's. The caller frees the list. */
static GPtrArray *functions_around(const struct finder *finder, struct span text)
{
    GPtrArray *around = g_ptr_array_new();
    const char *page = text.source ? text.source->bytes + (text.begin - text.begin % PAGE_BYTES) : NULL;
    FOR_EACH (struct node *, function, g_hash_table_lookup(finder->functions, page))
        if (span_contains(function->expansion, text))
            g_ptr_array_add(around, function);
    return around;
}

static struct finder start_finder(struct project *project, const struct unit *unit)
{
    struct arena *arena = project_scratch(project);
    struct finder finder = {.project = project,
                            .unit = unit,
                            .rivalry = rivalry_of(project, unit),
                            .functions = arena_table(arena),
                            .statics = arena_table(arena),
                            .searched = arena_table(arena),
                            .gaps = arena_list(arena),
                            .expanded = arena_table(arena)};
    FOR_EACH (struct node *, root, unit->roots) {
        struct span text = root->expansion;
        for (uint32_t at = text.begin - text.begin % PAGE_BYTES; is_own_function(unit, root) && at <= text.end;
             at += PAGE_BYTES)
            g_ptr_array_add(table_list(arena, finder.functions, text.source->bytes + at), root);
        if (!root->symbol->key && !root->symbol->owner && !(root->type->is_const && root->type->kind == TYPE_INTEGER))
            g_hash_table_add(finder.statics, (void *)root->symbol->name);
    }
    return finder;
}

static void add_word(struct finder *finder, struct gap_word word)
{
    if (word.token->kind != TOKEN_WORD && word.token->kind != TOKEN_STRING)
        return;
    if (!finder->words)
        finder->words = arena_adopt(project_scratch(finder->project), g_array_new(FALSE, FALSE, sizeof word),
                                    (GDestroyNotify)g_array_unref);
    g_array_append_val(finder->words, word);
}

/* Adds a word and, if it is a macro in any build, the words that it stands for. */
static void add_expanded(struct finder *finder, struct gap_word word)
{
    unsigned next = finder->words ? finder->words->len : 0;
    for (add_word(finder, word); finder->words && next < finder->words->len; next++) {
        const struct token *token = g_array_index(finder->words, struct gap_word, next).token;
        FOR_EACH (struct definition *, definition,
                  token->kind == TOKEN_WORD ? definitions_named(finder->rivalry, token_name(token)) : NULL) {
            if (!definition->macro || !g_hash_table_add(finder->expanded, definition))
                continue;
            FOR_EACH_TOKEN_IN (inner, definition->body)
                if (macro_parameter(definition->macro, inner, &(bool){false}) < 0)
                    add_word(finder, (struct gap_word){inner, word.written, word.branch});
        }
    }
}

static void add_gap(struct finder *finder, struct gap gap)
{
    g_ptr_array_add(finder->gaps, ARENA_NEW(project_scratch(finder->project), struct gap));
    *(struct gap *)finder->gaps->pdata[finder->gaps->len - 1] = gap;
}

/* Gives the words that were read to a function, or else to each one around them. */
static void close_gap(struct finder *finder, struct gap gap)
{
    gap.words = g_steal_pointer(&finder->words);
    g_hash_table_remove_all(finder->expanded);
    g_autoptr(GPtrArray) around = gap.words && !gap.function ? functions_around(finder, gap.at) : NULL;
    FOR_EACH (struct node *, function, around)
        add_gap(finder, (struct gap){function, gap.at, gap.cause, gap.words, gap.is_unordered, false});
    if (!gap.words || (around && (around->len || finder->unit->base)))
        return;
    gap.names_static = !gap.function && names_static(finder, gap.at);
    add_gap(finder, gap);
}

static void add_skipped(struct finder *finder, struct span skipped)
{
    const struct branch *last = NULL;
    FOR_EACH_TOKEN_IN (token, skipped) {
        const struct branch *branch = token->in_directive ? NULL : branch_around(token->span);
        if (branch && branch != last)
            g_hash_table_remove_all(finder->expanded);
        if (branch && branch_is_possible(finder->project, last = branch))
            add_expanded(finder, (struct gap_word){token, token, branch});
    }
    close_gap(finder, (struct gap){.at = skipped, .cause = "an inactive #if branch"});
}

static bool holds_call(struct span text)
{
    FOR_EACH_TOKEN_IN (token, text)
        if (token->kind == TOKEN_WORD && token_is(token_next(token), "("))
            return true;
    return false;
}

static bool uses_parameter(const struct macro *macro, unsigned index)
{
    FOR_EACH_TOKEN_IN (token, macro->body) {
        bool is_variadic = false;
        int position = macro_parameter(macro, token, &is_variadic);
        if (position == (int)index || (is_variadic && position >= 0 && position < (int)index))
            return true;
    }
    return false;
}

/* The words of an argument, which may be the parameters of the macros around it. */
static void add_argument(struct finder *finder, struct span argument, const struct invocation *outer,
                         struct gap_word like)
{
    FOR_EACH_TOKEN_IN (token, argument) {
        bool is_variadic = false;
        int position = outer ? macro_parameter(outer->macro, token, &is_variadic) : -1;
        if (position < 0)
            add_expanded(finder, (struct gap_word){token, like.written, like.branch});
        for (unsigned i = position;
             position >= 0 && outer->arguments && i < outer->arguments->len && (is_variadic || (int)i == position); i++)
            add_argument(finder, g_array_index(outer->arguments, struct span, i), outer->outer, like);
    }
}

/* Whether an argument is a call, also when it is only passed on by the macros around it. */
static bool is_call(struct span argument, const struct invocation *outer)
{
    int position =
        outer ? macro_parameter(outer->macro, token_from(argument.source, argument.begin), &(bool){false}) : -1;
    if (position < 0 || !outer->arguments || (unsigned)position >= outer->arguments->len)
        return holds_call(argument);
    return is_call(g_array_index(outer->arguments, struct span, position), outer->outer);
}

/* Any of a macro's bodies may run in another's place. An argument that is a call does the same in all that use it. */
static void add_rival_macro(struct finder *finder, const struct invocation *use, const GPtrArray *definitions,
                            struct gap_word like)
{
    FOR_EACH (const struct definition *, definition, definitions) {
        FOR_EACH_TOKEN_IN (token, definition->body)
            if (definition->macro && macro_parameter(definition->macro, token, &(bool){false}) < 0)
                add_expanded(finder, (struct gap_word){token, like.written, like.branch});
        for (unsigned i = 0; definition->macro && use->arguments && i < use->arguments->len; i++) {
            struct span argument = g_array_index(use->arguments, struct span, i);
            if (!is_call(argument, use->outer) || !uses_parameter(definition->macro, i))
                add_argument(finder, argument, use->outer, like);
        }
    }
}

static void add_use(struct finder *finder, const struct token *name, const struct invocation *outer,
                    const struct token *written)
{
    const GPtrArray *definitions = definitions_named(finder->rivalry, token_name(name));
    g_autoptr(GArray) arguments = token_is(token_next(name), "(") ? token_arguments(token_next(name)) : NULL;
    FOR_EACH (const struct definition *, definition, definitions) {
        struct invocation use = {definition->macro, arguments, outer};
        const struct invocation *same = outer;
        while (same && same->macro != use.macro)
            same = same->outer;
        if (!use.macro || same)
            continue;
        if (definition_is_rival(finder->rivalry, definition)) {
            g_hash_table_remove_all(finder->expanded);
            add_rival_macro(finder, &use, definitions,
                            (struct gap_word){NULL, written, branch_around(definition->name->span)});
            continue;
        }
        FOR_EACH_TOKEN_IN (token, definition->body)
            if (token->kind == TOKEN_WORD && name_varies(finder->rivalry, token_name(token)) && finder->budget &&
                finder->budget--)
                add_use(finder, token, &use, written);
    }
}

/* What a function does with its parameters is unknown where another build has another body for it, or a macro. */
static void add_rival_function(struct finder *finder, struct node *function)
{
    FOR_EACH (const struct definition *, rival, definitions_named(finder->rivalry, function->symbol->name)) {
        if (!(rival->macro || rival->is_function) || !definition_is_rival(finder->rivalry, rival))
            continue;
        const struct branch *branch = branch_around(rival->name->span);
        for (unsigned i = 0; i < function_parameter_count(function); i++) {
            struct span name = function->children[i]->name;
            if (name.source)
                add_word(finder, (struct gap_word){token_from(name.source, name.begin), rival->name, branch});
        }
        FOR_EACH_TOKEN_IN (token, rival->body)
            add_expanded(finder, (struct gap_word){token, rival->name, branch});
    }
    close_gap(finder, (struct gap){function, function->expansion, "another build's definition of the function", NULL,
                                   true, false});
}

/* `__attribute__((cleanup(f)))` gives a variable to a function in a call that no tree shows. */
static void add_cleanup(struct finder *finder, struct node *function, const struct node *variable)
{
    struct span text = variable->parent->expansion;
    const struct token *first = token_from(text.source, text.begin);
    while (token_previous(first) && !token_previous(first)->in_directive &&
           !token_is_any(token_previous(first), "; { } :"))
        first = token_previous(first);
    text = span_join(first->span, variable->count ? span_start(variable->children[0]->expansion) : text);
    FOR_EACH_TOKEN_IN (token, text)
        add_expanded(finder, (struct gap_word){token, token, NULL});
    bool has_cleanup = false;
    for (unsigned i = 0; finder->words && i < finder->words->len; i++) {
        const struct token *word = g_array_index(finder->words, struct gap_word, i).token;
        has_cleanup |= token_is_any(word, "cleanup __cleanup__") && token_is(token_next(word), "(");
    }
    finder->words = has_cleanup ? finder->words : NULL;
    close_gap(finder, (struct gap){function, variable->expansion, "a cleanup attribute", NULL, true, false});
}

static void add_cleanups(struct finder *finder)
{
    bool may_have_some = false;
    FOR_EACH (const struct source *, source, finder->unit->sources)
        may_have_some = may_have_some || (strstr(source->bytes, "cleanup") &&
                                          (strstr(source->bytes, "__attribute__") || strstr(source->bytes, "gnu::")));
    FOR_EACH (struct node *, root, may_have_some ? finder->unit->roots : NULL)
        FOR_EACH_NODE (node, root->unit == finder->unit ? root : NULL)
            if (node->kind == NODE_VARIABLE && node_is(node->parent, NODE_DECLARATION))
                add_cleanup(finder, root, node);
}

/* What stands outside functions in a header is otherwise the same for every file, but for its macros. */
static bool is_read_elsewhere(struct finder *finder, struct span text)
{
    static const char question;
    g_autoptr(GPtrArray) around = functions_around(finder, text);
    if (around->len || finder->unit->base)
        return !around->len;
    void **reader = project_memo(finder->project,
                                 (struct memo_key){&question, text.source, NULL, (int64_t)text.begin << 32 | text.end});
    *reader = *reader ? *reader : (void *)finder->unit;
    return *reader != finder->unit && !span_has_word(text, "define") && !names_static(finder, text);
}

const GPtrArray *gaps_of_other_builds(struct project *project, const struct unit *unit)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, unit, NULL, 0});
    if (*slot)
        return *slot;
    struct finder finder = start_finder(project, unit);
    FOR_EACH (const struct span *, skipped, unit->skipped)
        if (!skip_is_repeat(*skipped) && !is_read_elsewhere(&finder, *skipped))
            add_skipped(&finder, *skipped);
    FOR_EACH (const struct macro_use *, use, unit->macro_uses) {
        const struct token *name =
            name_varies(finder.rivalry, use->name) ? token_from(use->invocation.source, use->invocation.begin) : NULL;
        if (!name || name->in_directive || is_read_elsewhere(&finder, use->invocation))
            continue;
        finder.budget = settings_budget(project->settings, NESTED_USES);
        add_use(&finder, name, NULL, name);
        if (!finder.budget)
            add_argument(&finder, use->invocation, NULL, (struct gap_word){NULL, name, NULL});
        close_gap(&finder, (struct gap){NULL, use->invocation, "a macro that another build defines differently", NULL,
                                        true, false});
    }
    FOR_EACH (struct node *, root, unit->roots)
        if (is_own_function(unit, root))
            add_rival_function(&finder, root);
    add_cleanups(&finder);
    return *slot = finder.gaps;
}

static bool is_lost(struct finder *finder, const struct token *token, GHashTable *starts)
{
    if (token->kind != TOKEN_WORD || token->in_directive || link_covers(finder->project, token->span) ||
        g_hash_table_contains(starts, GUINT_TO_POINTER(token->span.begin)))
        return false;
    const struct branch *branch = branch_around(token->span);
    return !branch || branch->is_guard || !unit_skips(finder->unit, token->span);
}

/* A word is accounted for by a node's name, or by a node that starts with it, as keywords and macros are. */
static void add_lost_words(struct finder *finder, struct node *function, struct span text)
{
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE (node, function) {
        if (node->kind == NODE_UNKNOWN || node->kind == NODE_EMPTY)
            continue;
        g_hash_table_add(starts, GUINT_TO_POINTER(node->expansion.begin));
        if (node->spelling.source == text.source)
            g_hash_table_add(starts, GUINT_TO_POINTER(node->spelling.begin));
    }
    FOR_EACH_TOKEN_IN (token, text)
        if (is_lost(finder, token, starts))
            add_expanded(finder, (struct gap_word){token, token, NULL});
    close_gap(finder, (struct gap){function, text, CAUSE_ERROR, NULL, true, false});
}

/* A function whose head does not parse is gone with its body. */
static void add_lost_functions(struct finder *finder, struct source *source)
{
    g_autoptr(GHashTable) ends = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct node *, root, finder->unit->roots)
        if (is_own_function(finder->unit, root) && root->expansion.source == source)
            g_hash_table_add(ends, GUINT_TO_POINTER(root->expansion.end));
    for (int i = 0; i < 2; i++)
        FOR_EACH (const struct span *, left_out, i ? finder->unit->omitted : finder->unit->templates)
            if (left_out->source == source)
                g_hash_table_add(ends, GUINT_TO_POINTER(left_out->end));
    const struct token *last = NULL;
    FOR_EACH_TOKEN (token, source) {
        bool opens = !token->in_directive && token_is(token, "{") && (token_is(last, ")") || token_is(last, "const"));
        const struct token *close = opens ? token_partner(token) : NULL;
        if (close && !g_hash_table_contains(ends, GUINT_TO_POINTER(close->span.end)))
            add_lost_words(finder, NULL, span_join(token->span, close->span));
        last = token = close ? close : token;
    }
}

GPtrArray *gaps_of_errors(struct project *project, const struct unit *unit)
{
    if (!unit_error_count(unit))
        return NULL;
    struct finder finder = start_finder(project, unit);
    FOR_EACH (struct node *, root, unit->roots)
        if (is_own_function(unit, root))
            add_lost_words(&finder, root, function_body(root)->expansion);
    if (!unit->base)
        add_lost_functions(&finder, unit->source);
    return finder.gaps;
}

const GPtrArray *symbols_named(struct project *project, const struct unit *unit, const char *name)
{
    static const char question;
    unit = unit_base(unit);
    void **slot = project_memo(project, (struct memo_key){&question, unit, NULL, unit->symbols->len});
    if (!*slot) {
        *slot = arena_table(project_scratch(project));
        FOR_EACH (struct symbol *, symbol, unit->symbols)
            if (!symbol->is_system && (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_FIELD ||
                                       (symbol->kind == SYMBOL_GLOBAL && !node_function(symbol->definition))))
                g_ptr_array_add(table_list(project_scratch(project), *slot, symbol->name), symbol);
    }
    return g_hash_table_lookup(*slot, name);
}

bool takes_branch(const struct unit *unit, const struct branch *branch)
{
    return list_has(unit->sources, branch->code.source) && !unit_skips(unit, branch->code);
}

bool branch_is_parsed(const struct unit *unit, const struct branch *branch)
{
    FOR_EACH (const struct unit *, build, branch ? unit_base(unit)->builds : NULL)
        if (build->base && takes_branch(build, branch))
            return true;
    return branch && takes_branch(unit_base(unit), branch);
}
