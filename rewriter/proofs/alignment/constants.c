/* Reads the hosts' definitions from their tokens, since inactive branches have no tree. Names are not scoped, which
 * can only unsettle a constant too many. */
#include "proofs/alignment/constants.h"
#include "proofs/alignment/access.h"
#include "proofs/alignment/spelling.h"

/* `#define NAME body`, or `NAME = body`. */
struct definition {
    const char *name;
    struct span body;
};

static struct span body_of(const struct token *name)
{
    struct span body = span_finish(name->span);
    if (name->in_directive)
        return span_join(body, span_finish(directive_around(name->span)));
    int depth = 0;
    for (const struct token *token = name; token && !token_is(token, ";"); token = token_next(token)) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth <= 0 && (token_is(token, ",") || token_is(token, "}")))
            break;
        body.end = token->span.end;
    }
    return body;
}

static bool mentions(GHashTable *words, struct span span)
{
    FOR_EACH_TOKEN_IN (token, span) {
        g_autofree char *word = g_strndup(span.source->bytes + token->span.begin, token->span.end - token->span.begin);
        if (g_hash_table_contains(words, word))
            return true;
    }
    return false;
}

static void read_definitions(struct source *source, GArray *definitions)
{
    bool declares_constants = false;
    FOR_EACH_TOKEN (token, source) {
        if (!token->in_directive && token_is(token, ";"))
            declares_constants = false;
        if (token->kind != TOKEN_WORD)
            continue;
        declares_constants |= token_is(token, "const") || token_is(token, "constexpr") || token_is(token, "enum");
        bool is_defined = token->in_directive ? token_is(token_previous(token), "define")
                                              : declares_constants && token_is(token_next(token), "=");
        if (!is_defined)
            continue;
        struct definition definition = {span_text(token->span), body_of(token)};
        g_array_append_val(definitions, definition);
    }
}

static bool is_skipped(const struct project *project, struct span span)
{
    FOR_EACH (const struct unit *, unit, project->hosts)
        if (unit_skips(unit, span))
            return true;
    return false;
}

/* The names with two definitions that differ, one of them in an inactive branch. */
static void add_rivals(const struct project *project, const GArray *definitions, GHashTable *unsettled)
{
    g_autoptr(GHashTable) latest = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < definitions->len; i++) {
        struct definition *definition = &g_array_index(definitions, struct definition, i);
        const struct definition *rival = g_hash_table_lookup(latest, definition->name);
        g_hash_table_insert(latest, (void *)definition->name, definition);
        if (rival && !span_is(definition->body, span_text(rival->body)) &&
            (is_skipped(project, definition->body) || is_skipped(project, rival->body)))
            g_hash_table_add(unsettled, (void *)definition->name);
    }
}

static void add_dependents(const GArray *definitions, GHashTable *unsettled)
{
    for (bool has_grown = g_hash_table_size(unsettled) > 0; has_grown;) {
        has_grown = false;
        for (unsigned i = 0; i < definitions->len; i++) {
            const struct definition *definition = &g_array_index(definitions, struct definition, i);
            if (!g_hash_table_contains(unsettled, definition->name) && mentions(unsettled, definition->body))
                has_grown |= g_hash_table_add(unsettled, (void *)definition->name);
        }
    }
}

static GHashTable *find_unsettled(const struct project *project)
{
    GHashTable *unsettled = arena_text_table(project->arena);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(struct definition));
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (struct source *, source, unit->sources)
            if (g_hash_table_add(read, source))
                read_definitions(source, definitions);
    add_rivals(project, definitions, unsettled);
    add_dependents(definitions, unsettled);
    return unsettled;
}

bool constant_is_settled(struct project *project, const struct node *node)
{
    if (!node || !node->has_value)
        return false;
    /* Kernels are parsed once for each branch. A size changes along with the kernel's element. */
    if (node->unit->language == LANGUAGE_OPENCL || node->kind == NODE_SIZEOF)
        return true;
    struct alignment *alignment = project->alignment;
    if (!alignment->unsettled)
        alignment->unsettled = find_unsettled(project);
    bool is_written_out = node->place == PLACE_FILE || node->place == PLACE_ARGUMENT;
    return g_hash_table_size(alignment->unsettled) == 0 ||
           !mentions(alignment->unsettled, is_written_out ? node->spelling : node->expansion);
}
