#include "proofs/alignment/unseen.h"
#include "model/token.h"
#include "proofs/alignment/describe.h"

struct search {
    struct spellings *spellings;
    const struct unit *unit;
    struct pointers *pointers;
    GPtrArray *accesses;
    uint32_t widest; /* in all the unit's sources; 0 until it is needed */
};

static bool token_is_among(const struct token *token, const char *const *texts)
{
    for (; *texts; texts++)
        if (token_is(token, *texts))
            return true;
    return false;
}

static bool may_be_pointee(const struct token *type)
{
    static const char *const QUALIFIERS[] = {"const", "volatile", "__global", "global", NULL};
    static const char *const OTHER_SPACES[] = {"__local",   "local",   "__constant", "constant",
                                               "__private", "private", NULL};
    const struct token *before = token_previous(type), *after = token_next(type);
    while (token_is_among(before, QUALIFIERS))
        before = token_previous(before);
    while (token_is_among(after, QUALIFIERS))
        after = token_next(after);
    if (token_is_among(before, OTHER_SPACES))
        return false;
    bool is_renamed = token_is(before, "typedef") || (type->in_directive && token_is(token_previous(before), "define"));
    return token_is(after, "*") || is_renamed;
}

/* The alignment of the widest type that a stretch of text makes a global pointer to, or gives another name. */
static uint32_t widest_pointee(struct span span)
{
    uint32_t widest = 1;
    FOR_EACH_TOKEN_IN (token, span) {
        uint32_t size = builtin_type_size(token->span);
        if (size > widest && may_be_pointee(token))
            widest = size;
    }
    return widest;
}

static uint32_t widest_in_unit(struct search *search)
{
    if (search->widest)
        return search->widest;
    FOR_EACH (struct source *, source, search->unit->sources) {
        uint32_t widest = widest_pointee((struct span){source, 0, source->size});
        search->widest = MAX(search->widest, widest);
    }
    return search->widest;
}

static void add_use(struct search *search, const struct symbol *variable, struct span at, uint32_t widest)
{
    g_ptr_array_add(search->accesses,
                    pointers_fix_variable(search->pointers, variable, at, widest, "code that was not parsed"));
}

static bool is_pointer_variable(const struct node *node)
{
    return node->kind == NODE_VARIABLE && node->symbol && node->type->kind == TYPE_POINTER && node->type->element;
}

static bool has_error_in(const struct unit *unit, const struct node *function)
{
    FOR_EACH (const struct diagnostic *, diagnostic, unit->diagnostics)
        if (diagnostic->is_error &&
            (span_contains(function->expansion, diagnostic->at) || span_contains(function->spelling, diagnostic->at)))
            return true;
    return false;
}

static bool is_dead(struct span skipped)
{
    const struct token *keyword = token_next(token_from(skipped.source, skipped.begin));
    const struct token *condition = token_next(keyword), *after = token_next(condition);
    return token_is(keyword, "if") && token_is(condition, "0") &&
           (!after || !after->in_directive || after->starts_directive);
}

static void find_in_text(struct search *search, const struct node *function, struct span text)
{
    FOR_EACH_TOKEN_IN (token, text) {
        const struct token *before = token_previous(token);
        if (token->kind != TOKEN_WORD || token_is(before, ".") || token_is(before, "->") ||
            spellings_cover(search->spellings, token->span))
            continue;
        bool is_indexed = token_is(token_next(token), "[") && !token_is(before, "&");
        FOR_EACH_NODE (node, function)
            if (is_pointer_variable(node) && token_is(token, node->symbol->name))
                add_use(search, node->symbol, token->span, is_indexed ? 1 : widest_in_unit(search));
    }
}

static bool may_dereference(struct span text)
{
    static const char *const SIGNS[] = {"*", "[", "->", NULL};
    FOR_EACH_TOKEN_IN (token, text)
        if (token_is_among(token, SIGNS))
            return true;
    return false;
}

/* Whether a name in a skipped branch gives the function another body, or another meaning to a macro that it uses. */
static bool is_variant(const struct search *search, const struct node *function, const struct token *name)
{
    if (name->kind != TOKEN_WORD || !token_is(token_next(name), "("))
        return false;
    if (!name->in_directive)
        return token_is(name, function->symbol->name) && !spellings_cover(search->spellings, name->span);
    return token_is(token_previous(name), "define") && !spellings_cover_macro(search->spellings, name->span) &&
           may_dereference(directive_around(name->span)) && span_has_word(function->expansion, span_text(name->span));
}

static void find_variants(struct search *search, const struct node *function, struct span skipped)
{
    FOR_EACH_TOKEN_IN (name, skipped) {
        if (!is_variant(search, function, name))
            continue;
        uint32_t widest = widest_pointee(name->in_directive ? directive_around(name->span) : skipped);
        FOR_EACH_NODE (node, function)
            if (is_pointer_variable(node))
                add_use(search, node->symbol, name->span, widest);
    }
}

static void find_in_function(struct search *search, const struct node *function)
{
    if (has_error_in(search->unit, function)) {
        find_in_text(search, function, function->expansion);
        if (function->place == PLACE_MACRO)
            find_in_text(search, function, function->spelling);
    }
    FOR_EACH (const struct span *, skipped, search->unit->skipped) {
        if (is_dead(*skipped))
            continue;
        if (span_contains(function->expansion, *skipped))
            find_in_text(search, function, *skipped);
        else
            find_variants(search, function, *skipped);
    }
}

void find_unseen_uses(struct spellings *spellings, const struct unit *unit, struct pointers *pointers,
                      GPtrArray *accesses)
{
    struct search search = {spellings, unit, pointers, accesses, 0};
    FOR_EACH (const struct node *, root, unit->roots)
        if (root->kind == NODE_FUNCTION && function_body(root) && !is_generated(root->symbol))
            find_in_function(&search, root);
}
