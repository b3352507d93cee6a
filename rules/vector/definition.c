/* Puts generated functions and typedefs into a program: once, just above the first function that uses them.
 *
 * Texts may be joined into one program at run time. So a definition has a guard; and where there can be no directive,
 * as in a stringify macro, its name has a number that no other text uses. */
#include "edit/embedding.h"
#include "edit/layout.h"
#include "proofs/alignment/spelling.h"
#include "vector/writer.h"

#include <string.h>

/* One function's need of one definition. */
struct need {
    const char *name, *text;
    const struct node *function;
    struct finding *finding;
    struct span anchor; /* where the definition would go */
};

struct definitions {
    struct pass *pass;
    GPtrArray *needs;
    GHashTable *numbered; /* the text that has each numbered name */
    bool allows_static;
};

struct definitions *definitions_new(struct pass *pass)
{
    struct definitions *definitions = ARENA_NEW(pass->arena, struct definitions);
    *definitions = (struct definitions){pass, arena_list(pass->arena), arena_text_table(pass->arena),
                                        allows_static(pass->project)};
    return definitions;
}

/* The text that a source is, if it is not only included. */
static const struct kernel_text *text_of(const struct project *project, const struct source *source)
{
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        if (text->source == source)
            return text;
    return NULL;
}

/* Copies of a text must stay alike, so what one cannot hold, none gets. */
static bool takes_guards(const struct project *project, struct source *source)
{
    const struct kernel_text *text = text_of(project, source);
    FOR_EACH (const struct kernel_text *, copy, text ? text->copies : NULL)
        if (!embedding_allows_directives(copy->source))
            return false;
    return embedding_allows_directives(source);
}

static bool is_one_line_apart(const struct token *first, const struct token *second)
{
    return span_position(second->span).line <= span_position(span_finish(first->span)).line + 1;
}

/* Before the function, the attributes and macros that lead it, and the comment above it. */
static struct span anchor_of(const struct node *function)
{
    const struct token *first = token_from(function->expansion.source, function->expansion.begin);
    uint32_t floor = 0;
    FOR_EACH (const struct node *, root, function->unit->roots)
        if (root->expansion.source == function->expansion.source && root->expansion.end <= function->expansion.begin)
            floor = MAX(floor, root->expansion.end);
    for (const struct token *before; (before = token_previous(first)) && before->span.begin >= floor; first = before)
        if (before->in_directive || token_is(before, ";") || token_is(before, "}"))
            break;
    size_t count;
    const struct token *start = source_tokens(first->span.source, &count);
    while (first > start && first[-1].kind == TOKEN_COMMENT && layout_starts_line(first[-1].span) &&
           is_one_line_apart(&first[-1], first))
        first--;
    return span_start(first->span);
}

/* Whether the #if branch that holds `from`, less `guards` levels, still holds `to`. */
static bool stays_in_branch(struct span from, struct span to, int guards)
{
    int depth = guards;
    if (from.source != to.source || from.begin > to.begin)
        return false;
    FOR_EACH_TOKEN_IN (token, span_join(from, to)) {
        const struct token *keyword = token->starts_directive ? token_next(token) : NULL;
        depth += conditional_nesting(token);
        if (depth < 0 || (depth == 0 && (token_is(keyword, "else") || token_is(keyword, "elif"))))
            return false;
    }
    return true;
}

/* Whether an earlier run's definition, the first mention of its name, serves here. */
static bool is_defined(const char *name, struct span anchor, bool is_guarded)
{
    FOR_EACH_TOKEN_IN (token, ((struct span){anchor.source, 0, anchor.begin}))
        if (!token->in_directive && token_is(token, name))
            return stays_in_branch(token->span, anchor, is_guarded);
    return false;
}

static bool is_numbered_elsewhere(const struct definitions *definitions, const char *name, struct source *source)
{
    const struct project *project = definitions->pass->project;
    const struct kernel_text *owner = g_hash_table_lookup(definitions->numbered, name),
                             *text = text_of(project, source);
    if (owner)
        return owner != text && !list_has(owner->copies, text);
    FOR_EACH (const struct kernel_text *, other, project->kernel_texts)
        if (span_has_word((struct span){other->source, 0, other->source->size}, name))
            return true;
    return false;
}

static const char *numbered_name(struct definitions *definitions, const char *stem, struct span anchor)
{
    for (unsigned number = 1;; number++) {
        char *name = arena_printf(definitions->pass->arena, "%s_%u", stem, number);
        if (is_defined(name, anchor, false))
            return name;
        if (is_numbered_elsewhere(definitions, name, anchor.source))
            continue;
        g_hash_table_insert(definitions->numbered, name, (void *)text_of(definitions->pass->project, anchor.source));
        return name;
    }
}

const char *definition_require(const struct writer *writer, const char *name, const char *text)
{
    struct definitions *definitions = writer->definitions;
    const struct project *project = writer->pass->project;
    if (!takes_guards(project, writer->rewrite->target.source))
        name = numbered_name(definitions, name, anchor_of(writer->rewrite->functions->pdata[0]));
    FOR_EACH (const struct node *, function, writer->rewrite->functions) {
        struct need *need = ARENA_NEW(writer->pass->arena, struct need);
        *need = (struct need){name, text, function, writer->finding, anchor_of(function)};
        if (!is_defined(name, need->anchor, takes_guards(project, need->anchor.source)))
            g_ptr_array_add(definitions->needs, need);
    }
    return name;
}

static GString *spell_out(const struct definitions *definitions, const char *text, const char *name,
                          const struct node *function)
{
    GString *spelled = g_string_new(text);
    g_string_replace(spelled, NAME, name, 0);
    g_string_replace(spelled, INLINE, definitions->allows_static ? "static inline " : "", 0);
    g_string_replace(spelled, TAB, layout_unit(function->expansion.source), 0);
    return spelled;
}

static bool inserts_at(const struct finding *finding, struct span anchor, const char *text)
{
    FOR_EACH (const struct edit *, edit, finding->edits)
        if (span_equal(edit->span, anchor) && strcmp(edit->text, text) == 0)
            return true;
    return false;
}

void definition_require_inside(const struct writer *writer, const char *name, const char *text)
{
    const int after_prologue = 1000;
    FOR_EACH (const struct node *, function, writer->rewrite->functions) {
        struct span body = function_body(function)->spelling;
        const struct token *brace = token_from(body.source, body.begin), *first = token_next(brace);
        if (span_has_word(body, name))
            continue;
        g_autoptr(GString) line = spell_out(writer->definitions, text, name, function);
        const char *gap =
            layout_starts_line(first->span) ? layout_lines(brace->span, layout_indentation(first->span), "\n") : " ";
        const char *declaration = arena_printf(writer->pass->arena, "%s%s", gap, g_strchomp(line->str));
        if (!inserts_at(writer->finding, span_finish(brace->span), declaration))
            edit_after(writer->finding, brace->span, declaration)->rank = after_prologue;
    }
}

static const char *definition_text(const struct definitions *definitions, const struct need *need)
{
    struct arena *arena = definitions->pass->arena;
    g_autoptr(GString) text = spell_out(definitions, need->text, need->name, need->function);
    if (takes_guards(definitions->pass->project, need->anchor.source)) {
        g_autofree char *guard = g_ascii_strup(need->name, -1);
        /* The comment comes first, so the guard starts a line even if the text before this one lacks a line end. */
        g_string_insert(text, strchr(text->str, '\n') - text->str,
                        arena_printf(arena, "\n#ifndef %s\n#define %s", guard, guard));
        g_string_append(text, "#endif\n");
    }
    bool is_stringified = !embedding_allows_directives(need->anchor.source);
    const char *indentation = layout_indentation(is_stringified ? embedding_locate(need->anchor) : need->anchor);
    return arena_printf(arena, "%s\n%s",
                        g_strchomp(arena_printf(arena, "%s", layout_lines(need->anchor, indentation, text->str))),
                        layout_lines(need->anchor, indentation, "\n"));
}

static bool is_unconditional(struct span place)
{
    const struct token *first = token_from(place.source, 0);
    bool is_guarded = first->starts_directive && opens_guard(first);
    int depth = -is_guarded;
    FOR_EACH_TOKEN_IN (token, ((struct span){place.source, 0, place.begin}))
        depth += conditional_nesting(token);
    return depth <= 0;
}

/* A header that is included first may bring the definition. */
static bool is_included_earlier(const struct need *provider, const struct need *need)
{
    const struct unit *unit = need->function->unit;
    unsigned provided, needed;
    return provider->function->unit == unit && provider->anchor.source != need->anchor.source &&
           need->anchor.source == unit->source && g_ptr_array_find(unit->roots, provider->function, &provided) &&
           g_ptr_array_find(unit->roots, need->function, &needed) && provided < needed &&
           is_unconditional(provider->anchor);
}

static int compare_needs(gconstpointer left, gconstpointer right)
{
    const struct need *a = *(struct need *const *)left, *b = *(struct need *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : span_compare(a->anchor, b->anchor);
}

static const struct need *provider_of(const GPtrArray *needs, const struct need *need)
{
    FOR_EACH (const struct need *, other, needs)
        if (strcmp(other->name, need->name) == 0 && is_included_earlier(other, need))
            return provider_of(needs, other);
    FOR_EACH (const struct need *, other, needs)
        if (strcmp(other->name, need->name) == 0 && stays_in_branch(other->anchor, need->anchor, 0))
            return other;
    return need;
}

/* Every finding that needs a definition carries the same edit, so that it stands whichever of the others is dropped. */
void definitions_place(struct definitions *definitions)
{
    g_ptr_array_sort(definitions->needs, compare_needs);
    int rank = -(int)definitions->needs->len;
    const char *previous = "";
    FOR_EACH (const struct need *, need, definitions->needs) {
        const struct need *provider = provider_of(definitions->needs, need);
        const char *text = definition_text(definitions, provider);
        rank += strcmp(previous, need->name) != 0;
        previous = need->name;
        if (!inserts_at(need->finding, provider->anchor, text))
            edit_before(need->finding, provider->anchor, text)->rank = rank;
    }
}
