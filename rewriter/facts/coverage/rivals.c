#include "facts/coverage/rivals.h"

#include "model/condition.h"
#include "scan/scan.h"

#include <string.h>

enum { DEPENDENCE_DEPTH = 200 };
enum { MARK_SAME = 1, MARK_VARIES };

struct rivalry {
    struct project *project;
    const struct unit *unit;
    GHashTable *sources;        /* source -> whether only another build includes it */
    GHashTable *skipped;        /* the branches that this build leaves out */
    GHashTable *by_name;        /* for the whole project: name -> definitions */
    GHashTable *named, *rivals; /* by name: this unit's definitions, and a mark */
    GHashTable *texts;          /* span -> a mark */
    unsigned depth;
};

static void add_definition(struct rivalry *rivalry, struct definition definition)
{
    struct arena *arena = project_scratch(rivalry->project);
    if (definition.name && definition.name->kind == TOKEN_WORD)
        g_ptr_array_add(table_list(arena, rivalry->by_name, token_name(definition.name)),
                        memcpy(ARENA_NEW(arena, struct definition), &definition, sizeof definition));
}

static const struct token *next_code(const struct token *token)
{
    do
        token = token_next(token);
    while (token && token->in_directive);
    return token;
}

/* The next of these one-letter marks that is not inside brackets, or the bracket that closes around the start. */
static const struct token *seek(const struct token *token, const char *marks)
{
    for (; token; token = next_code(token)) {
        char mark = token->span.end - token->span.begin == 1 ? token->span.source->bytes[token->span.begin] : 'x';
        if (strchr(marks, mark) || strchr(")]}", mark))
            return token;
        if (strchr("([{", mark) && !(token = token_partner(token)))
            break;
    }
    return NULL;
}

static struct span stretch(const struct token *first, const struct token *last)
{
    return first && last ? span_join(first->span, last->span) : (struct span){0};
}

static void read_tagged(struct rivalry *rivalry, const struct token *keyword)
{
    const struct token *open = seek(keyword, "{;=(,>");
    struct span body = token_is(open, "{") ? stretch(open, token_partner(open)) : (struct span){0};
    if (!body.source)
        return;
    add_definition(rivalry, (struct definition){.name = next_code(keyword), .body = body});
    for (; token_is(keyword, "enum") && open && !token_is(open, "}"); open = seek(next_code(open), ","))
        add_definition(rivalry, (struct definition){.name = next_code(open), .body = body});
}

static void read_typedef(struct rivalry *rivalry, const struct token *keyword)
{
    const struct token *end = seek(keyword, ";"), *name = token_previous(end);
    while (token_is(name, "]"))
        name = token_previous(token_partner(name));
    add_definition(rivalry, (struct definition){.name = name, .body = stretch(keyword, end)});
}

/* A function under no #if has no rival but one that stands under an #if itself. */
static void read_function(struct rivalry *rivalry, const struct token *name, const struct token *open)
{
    static const char KEYWORDS[] = "if for while switch catch constexpr";
    const struct branch *branch = branch_around(name->span);
    const struct token *body = branch && !branch->is_guard ? next_code(token_partner(open)) : NULL;
    while (body && body->kind == TOKEN_WORD)
        body = next_code(body);
    if (token_is(body, "{") && !token_is_any(name, KEYWORDS))
        add_definition(rivalry, (struct definition){name, stretch(name, token_partner(body)), NULL, true});
}

static void read_definitions(struct rivalry *rivalry, struct source *source)
{
    static const char TAGS[] = "enum struct class union";
    static const char CONSTANTS[] = "const constexpr using";
    FOR_EACH (const struct macro *, macro, source_macros(source))
        add_definition(rivalry, (struct definition){token_from(source, macro->whole.begin), macro->body, macro, false});
    bool declares_constants = false;
    FOR_EACH_TOKEN (token, source) {
        if (token->in_directive || token->kind != TOKEN_WORD) {
            declares_constants &= token->in_directive || !strchr(";{)", source->bytes[token->span.begin]);
            continue;
        }
        const struct token *next = next_code(token);
        if (token_is(next, "(")) {
            read_function(rivalry, token, next);
        } else if (declares_constants && (token_is(next, "=") || token_is(next, "{"))) {
            add_definition(rivalry, (struct definition){.name = token, .body = stretch(next, seek(next, ",;"))});
        } else if (token_is_any(token, TAGS)) {
            read_tagged(rivalry, token);
        } else if (token_is(token, "typedef")) {
            read_typedef(rivalry, token);
        }
        declares_constants |= token_is_any(token, CONSTANTS);
    }
}

static void add_source(struct rivalry *rivalry, struct source *source, bool is_inactive)
{
    static const char question;
    if (!source || g_hash_table_contains(rivalry->sources, source))
        return;
    g_hash_table_insert(rivalry->sources, source, GINT_TO_POINTER(is_inactive));
    void **is_read = project_memo(rivalry->project, (struct memo_key){&question, source, NULL, 0});
    if (!*is_read)
        read_definitions(rivalry, source);
    *is_read = source;
}

static bool is_inactive(const struct rivalry *rivalry, struct span at)
{
    return g_hash_table_lookup(rivalry->sources, at.source) ||
           g_hash_table_contains(rivalry->skipped, branch_around(at));
}

static void add_skipped_branches(struct rivalry *rivalry, struct span skipped)
{
    FOR_EACH_TOKEN_IN (token, skipped) {
        const struct branch *branch = token->starts_directive ? directive_of(token)->branch : NULL;
        if (branch && !branch->is_guard && span_contains(skipped, branch->code))
            g_hash_table_add(rivalry->skipped, (void *)branch);
    }
}

static void add_inactive_includes(struct rivalry *rivalry, GPtrArray *sources)
{
    struct project *project = rivalry->project;
    FOR_EACH (struct source *, source, sources) {
        FOR_EACH (const struct directive *, include, source_inclusions(source)) {
            bool counts = is_inactive(rivalry, include->span) && branch_is_possible(project, include->within);
            const char *path = counts ? scan_find_include(project, source->path, include->name) : NULL;
            struct source *included = path ? overlay_read(project->overlay, path) : NULL;
            if (included && !g_hash_table_contains(rivalry->sources, included))
                g_ptr_array_add(sources, included);
            add_source(rivalry, included, true);
        }
    }
}

struct rivalry *rivalry_of(struct project *project, const struct unit *unit)
{
    static const char question;
    struct arena *arena = project_scratch(project);
    void **slot = project_memo(project, (struct memo_key){&question, unit, NULL, 0});
    void **by_name = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    *by_name = *by_name ? *by_name : arena_table(arena);
    struct rivalry *rivalry = *slot = ARENA_NEW(arena, struct rivalry);
    *rivalry = (struct rivalry){.project = project,
                                .unit = unit,
                                .sources = arena_table(arena),
                                .skipped = arena_table(arena),
                                .by_name = *by_name,
                                .named = arena_table(arena),
                                .rivals = arena_table(arena),
                                .texts = span_table(arena)};
    FOR_EACH (const struct span *, skipped, unit->skipped)
        if (!skip_is_repeat(*skipped))
            add_skipped_branches(rivalry, *skipped);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_extend(sources, unit->sources, NULL, NULL);
    FOR_EACH (struct source *, source, sources)
        add_source(rivalry, source, false);
    add_inactive_includes(rivalry, sources);
    return rivalry;
}

GPtrArray *definitions_named(struct rivalry *rivalry, const char *name)
{
    const GPtrArray *all = g_hash_table_lookup(rivalry->by_name, name);
    if (all && !g_hash_table_contains(rivalry->named, name)) {
        GPtrArray *own = table_list(project_scratch(rivalry->project), rivalry->named, name);
        FOR_EACH (struct definition *, definition, all)
            if (g_hash_table_contains(rivalry->sources, definition->name->span.source) &&
                branch_is_possible(rivalry->project, branch_around(definition->name->span)))
                g_ptr_array_add(own, definition);
    }
    return all ? g_hash_table_lookup(rivalry->named, name) : NULL;
}

/* `#ifndef NAME` around the definition of NAME. */
static bool is_fallback(const struct definition *definition)
{
    const struct branch *branch = definition->macro ? definition->macro->directive->within : NULL;
    return branch && span_has_word(branch->directive->operands, definition->macro->name);
}

/* Whether a build may lack the definition that keeps a fallback out of this one. */
static bool may_fall_back(struct rivalry *rivalry, const struct definition *fallback)
{
    FOR_EACH (const struct definition *, other, definitions_named(rivalry, fallback->macro->name)) {
        const struct branch *branch = branch_around(other->name->span);
        if (branch && !branch->is_guard && !is_fallback(other) && !is_inactive(rivalry, other->name->span))
            return true;
    }
    return false;
}

bool definition_is_rival(struct rivalry *rivalry, const struct definition *definition)
{
    if (!is_inactive(rivalry, definition->name->span) ||
        (is_fallback(definition) && !may_fall_back(rivalry, definition)))
        return false;
    FOR_EACH (const struct definition *, other, definitions_named(rivalry, token_name(definition->name)))
        if (!is_inactive(rivalry, other->name->span) && span_is(other->body, span_text(definition->body)))
            return false;
    return true;
}

static bool is_flag(const struct unit *unit, const char *name)
{
    FOR_EACH (const char *, flag, unit->flags)
        if (g_str_has_prefix(flag, "-D") && g_str_has_prefix(flag + 2, name) && strchr("=(", flag[2 + strlen(name)]))
            return true;
    return false;
}

/* A default is there to be overridden. Those for the names of the language and of OpenCL only fill a gap. */
static bool is_default(struct rivalry *rivalry, const struct definition *definition)
{
    static const char FIXED[] = "NULL true false TRUE FALSE";
    return is_fallback(definition) && !definition->macro->parameters && !is_inactive(rivalry, definition->name->span) &&
           !g_str_has_prefix(definition->macro->name, "CL_") && !token_is_any(definition->name, FIXED);
}

bool name_has_rival(struct rivalry *rivalry, const char *name)
{
    int mark = GPOINTER_TO_INT(g_hash_table_lookup(rivalry->rivals, name));
    if (!mark) {
        bool has_rival = is_flag(rivalry->unit, name);
        FOR_EACH (const struct definition *, definition, definitions_named(rivalry, name))
            has_rival = has_rival || is_default(rivalry, definition) || definition_is_rival(rivalry, definition);
        mark = has_rival ? MARK_VARIES : MARK_SAME;
        g_hash_table_insert(rivalry->rivals, (void *)name, GINT_TO_POINTER(mark));
    }
    return mark == MARK_VARIES;
}

bool text_varies(struct rivalry *rivalry, struct span text)
{
    bool varies = rivalry->depth++ > DEPENDENCE_DEPTH;
    FOR_EACH_TOKEN_IN (token, text) {
        varies = varies ||
                 (token->kind == TOKEN_WORD ? name_varies(rivalry, token_name(token))
                                            : token->starts_directive && directive_is_conditional(directive_of(token)));
        if (varies)
            break;
    }
    rivalry->depth--;
    return varies;
}

/* A definition that names itself meets its own unfinished mark. */
bool name_varies(struct rivalry *rivalry, const char *name)
{
    if (name_has_rival(rivalry, name))
        return true;
    FOR_EACH (struct definition *, definition, definitions_named(rivalry, name)) {
        if (!definition->is_function && !g_hash_table_contains(rivalry->texts, &definition->body)) {
            g_hash_table_insert(rivalry->texts, &definition->body, GINT_TO_POINTER(MARK_SAME));
            if (text_varies(rivalry, definition->body))
                g_hash_table_insert(rivalry->texts, &definition->body, GINT_TO_POINTER(MARK_VARIES));
        }
        if (GPOINTER_TO_INT(g_hash_table_lookup(rivalry->texts, &definition->body)) == MARK_VARIES)
            return true;
    }
    return false;
}

bool branch_is_possible(struct project *project, const struct branch *branch)
{
    static const char question;
    void **slot = branch ? project_memo(project, (struct memo_key){&question, branch, NULL, 0}) : NULL;
    if (slot && !*slot) {
        bool is_possible = possibly(condition_holds(branch, NULL)) && branch_is_possible(project, branch->parent);
        for (const struct branch *earlier = branch->earlier; earlier && is_possible; earlier = earlier->earlier)
            is_possible = !surely(condition_holds(earlier, NULL));
        *slot = GINT_TO_POINTER(1 + is_possible);
    }
    return !slot || *slot == GINT_TO_POINTER(2);
}

bool skip_is_repeat(struct span skipped)
{
    const struct directive *test = directive_holding(skipped);
    if (!test || test->kind != DIRECTIVE_IF)
        return false;
    const struct directive *first = directive_of(token_from(skipped.source, test->span.end));
    return test->branch->is_guard || (first && first->macro && first->macro->body.begin == first->macro->body.end &&
                                      span_has_word(test->operands, first->name));
}
