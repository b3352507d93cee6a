#include "proofs/alignment/placement.h"
#include "edit/embedding.h"
#include "edit/layout.h"
#include "model/directive.h"
#include "proofs/alignment/access.h"

enum { ROOM_FOR_DEFINITIONS = 8 << 10 };

struct placement {
    struct span anchor;
    bool has_extension_pragma; /* between the anchor and the function's end */
};

/* Attributes and macros may lead a function, also from under an #if of their own. */
static const struct token *first_leading_token(const struct node *function)
{
    const struct span whole = function->expansion;
    const struct token *first = token_from(whole.source, whole.begin);
    uint32_t floor = 0;
    FOR_EACH (const struct node *, root, function->unit->roots)
        if (root->expansion.source == whole.source && root->expansion.end <= whole.begin)
            floor = MAX(floor, root->expansion.end);
    for (const struct token *before = first; (before = token_previous(before)) && before->span.begin >= floor;) {
        if (before->in_directive)
            continue;
        if (token_is_any(before, "; }"))
            break;
        first = before;
    }
    return first;
}

/* Steps out of each conditional that ends before the function does. */
static const struct token *above_conditionals(const struct token *first, struct span end)
{
    for (const struct branch *branch = branch_around(first->span); branch && !span_contains(branch->code, end);
         branch = branch->parent) {
        while (branch->earlier)
            branch = branch->earlier;
        first = branch->directive->hash;
    }
    return first;
}

static const struct token *above_comments(const struct token *first)
{
    size_t count;
    const struct token *start = source_tokens(first->span.source, &count);
    while (first > start && first[-1].kind == TOKEN_COMMENT && layout_starts_line(first[-1].span) &&
           span_position(first->span).line <= span_position(span_finish(first[-1].span)).line + 1)
        first--;
    return first;
}

/* A macro or a piece of the host's that stands just above a function may enable an extension for it. */
static bool may_hide_pragma(const struct unit *unit, struct span leading)
{
    FOR_EACH_TOKEN_IN (token, leading) {
        if (token_is(token, "_Pragma") || embedding_is_fixed(token->span))
            return true;
        FOR_EACH (struct source *, source, token->kind == TOKEN_WORD ? unit->sources : NULL)
            FOR_EACH (const struct macro *, macro, source_macros_named(source, token_name(token)))
                if (span_has_word(macro->body, "_Pragma"))
                    return true;
    }
    return false;
}

static const struct placement *placement_of(struct project *project, const struct node *function)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION, .first = function});
    if (*memo)
        return *memo;
    struct placement *placement = *memo = ARENA_NEW(project->arena, struct placement);
    const struct span end = span_finish(function->expansion);
    placement->anchor = span_start(above_comments(above_conditionals(first_leading_token(function), end))->span);
    placement->has_extension_pragma =
        span_has_word(span_join(placement->anchor, end), "EXTENSION") ||
        may_hide_pragma(function->unit, span_join(placement->anchor, span_start(function->expansion)));
    return placement;
}

struct span definition_anchor(struct project *project, const struct node *function)
{
    return placement_of(project, function)->anchor;
}

bool pointee_exists_at_anchor(struct project *project, const struct node *pointer, struct span written)
{
    const struct type *scalar = type_scalar(pointer->type->element);
    if (scalar->kind != TYPE_FLOAT || scalar->size == sizeof(float))
        return true;
    const struct node *function = node_function(pointer);
    const struct placement *placement = placement_of(project, function);
    const struct span use = span_contains(function->expansion, written) ? written : pointer->expansion;
    return !placement->has_extension_pragma && branch_is_within(branch_around(placement->anchor), branch_around(use));
}

const struct kernel_text *text_of_source(const struct project *project, const struct source *source)
{
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        if (text->source == source)
            return text;
    return NULL;
}

static bool text_takes_definitions(const struct kernel_text *text)
{
    return !text->may_be_cut && embedding_room(text->source) >= ROOM_FOR_DEFINITIONS;
}

bool source_takes_definitions(const struct project *project, const struct source *source)
{
    const struct kernel_text *text = text_of_source(project, source);
    FOR_EACH (const struct kernel_text *, copy, text ? text->copies : NULL)
        if (!text_takes_definitions(copy))
            return false;
    return !text || text_takes_definitions(text);
}

bool source_takes_directives(const struct project *project, const struct source *source)
{
    const struct kernel_text *text = text_of_source(project, source);
    FOR_EACH (const struct kernel_text *, copy, text ? text->copies : NULL)
        if (!embedding_allows_directives(copy->source) || copy->may_be_joined)
            return false;
    return embedding_allows_directives(source) && !(text && text->may_be_joined) &&
           source_takes_definitions(project, source);
}

static bool is_quoted_with(const struct kernel_text *text, const struct source *source)
{
    bool holds = text->may_be_quoted && text->source == source;
    FOR_EACH (const struct kernel_text *, copy, text->may_be_quoted ? text->copies : NULL)
        holds |= copy->source == source;
    FOR_EACH (const struct unit *, unit, text->may_be_quoted ? text->units : NULL)
        holds |= list_has(unit->sources, source);
    return holds;
}

bool source_takes_byte(const struct project *project, const struct source *source, char byte)
{
    FOR_EACH (const struct kernel_text *, text, strchr(source->bytes, byte) ? NULL : project->kernel_texts)
        if (is_quoted_with(text, source))
            return false;
    return true;
}
