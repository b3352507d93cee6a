#include "model/directive.h"

#include <string.h>

struct directives {
    GPtrArray *all, *branches, *macros, *inclusions;
    GHashTable *macros_by_name;
};

static const struct {
    const char *keywords;
    enum directive_kind kind;
} KINDS[] = {
    {"define", DIRECTIVE_DEFINE}, {"include include_next import", DIRECTIVE_INCLUDE},
    {"endif", DIRECTIVE_ENDIF},   {"if ifdef ifndef", DIRECTIVE_IF},
    {"else", DIRECTIVE_ELSE},     {"elif elifdef elifndef", DIRECTIVE_ELIF},
    {"undef", DIRECTIVE_UNDEF},   {"pragma", DIRECTIVE_PRAGMA},
    {"error", DIRECTIVE_ERROR},
};

static const struct token *next_on_line(const struct token *token)
{
    const struct token *next = token_next(token);
    return next && next->in_directive && !next->starts_directive ? next : NULL;
}

static enum directive_kind kind_of(const struct token *keyword)
{
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (token_is_any(keyword, KINDS[i].keywords))
            return KINDS[i].kind;
    return DIRECTIVE_OTHER;
}

/* From a token to the end of its directive; empty if the directive ends before it. */
static struct span rest_of(const struct directive *directive, const struct token *first)
{
    return first ? span_join(first->span, span_finish(directive->span)) : span_finish(directive->span);
}

/* From the bytes, since a file's name is not made of tokens. */
static const char *included_file(struct span operands)
{
    const char *open = operands.source->bytes + operands.begin;
    if (operands.begin == operands.end || (*open != '<' && *open != '"'))
        return NULL;
    size_t size = strcspn(open + 1, *open == '<' ? ">\n" : "\"\n");
    g_autofree char *name = g_strndup(open + 1, size);
    return open[1 + size] == (*open == '<' ? '>' : '"') ? g_intern_string(name) : NULL;
}

static struct macro *read_macro(const struct directive *directive, const struct token *name)
{
    const struct token *open = next_on_line(name);
    bool has_parameters = token_is(open, "(") && open->span.begin == name->span.end;
    const struct token *before_body = has_parameters ? token_partner(open) : name;
    if (!before_body || (has_parameters && !token_is(before_body, ")")))
        return NULL;
    struct macro *macro = ARENA_NEW(name->span.source->arena, struct macro);
    *macro = (struct macro){directive->name, has_parameters ? open : NULL, rest_of(directive, name),
                            rest_of(directive, next_on_line(before_body)), directive};
    return macro;
}

static struct directive *read_directive(const struct token *hash)
{
    const struct token *keyword = next_on_line(hash), *operand = next_on_line(keyword), *last = hash;
    for (const struct token *next = keyword; next; next = next_on_line(next))
        last = next;
    struct directive *directive = ARENA_NEW(hash->span.source->arena, struct directive);
    *directive = (struct directive){.kind = kind_of(keyword), .hash = hash, .span = span_join(hash->span, last->span)};
    directive->operands = rest_of(directive, operand);
    bool names_macro = directive->kind == DIRECTIVE_DEFINE || directive->kind == DIRECTIVE_UNDEF;
    if (directive->kind == DIRECTIVE_INCLUDE)
        directive->name = included_file(directive->operands);
    else if (names_macro && operand && operand->kind == TOKEN_WORD)
        directive->name = token_name(operand);
    if (directive->kind == DIRECTIVE_DEFINE && directive->name)
        directive->macro = read_macro(directive, operand);
    if (names_macro && (directive->kind == DIRECTIVE_DEFINE ? !directive->macro : !directive->name))
        directive->kind = DIRECTIVE_OTHER;
    return directive;
}

/* Fits a directive into the tree of branches, and gives the branch that is open after it. */
static struct branch *place(struct directives *found, struct directive *directive, struct branch *open)
{
    struct source *source = directive->span.source;
    bool closes = directive_is_conditional(directive) && directive->kind != DIRECTIVE_IF;
    if (closes && !open)
        directive->kind = DIRECTIVE_OTHER;
    struct branch *ended = closes ? open : NULL;
    if (ended) {
        ended->end = directive;
        ended->code.end = directive->span.begin;
        open = ended->parent ? found->branches->pdata[ended->parent->index] : NULL;
    }
    directive->within = open;
    directive->branch = ended;
    if (!directive_is_conditional(directive) || directive->kind == DIRECTIVE_ENDIF)
        return open;
    struct branch *branch = ARENA_NEW(source->arena, struct branch);
    *branch = (struct branch){.directive = directive,
                              .code = {source, directive->span.end, source->size},
                              .earlier = ended,
                              .parent = open,
                              .index = found->branches->len};
    if (ended)
        ended->later = branch;
    g_ptr_array_add(found->branches, branch);
    directive->branch = branch;
    return branch;
}

static bool is_only_directives(struct span span)
{
    FOR_EACH_TOKEN_IN (token, span)
        if (!token->in_directive)
            return false;
    return true;
}

/* `#ifndef N` with `#define N 4` after it gives a default. A guard's macro has no value, or 1 and code to guard. */
static bool is_guard(const struct branch *first)
{
    struct span code = first->code, test = first->directive->operands;
    const struct directive *define = directive_of(token_from(code.source, code.begin));
    if (first->later || !first->end || !define || !define->macro || !span_has_word(test, define->name))
        return false;
    const struct token *keyword = token_next(first->directive->hash);
    bool tests_absence = token_is(keyword, "ifndef") || token_is(token_next(keyword), "!");
    bool is_last = !token_from(code.source, first->end->span.end);
    bool has_value = define->macro->body.begin < define->macro->body.end;
    bool holds_more = token_from(code.source, define->span.end) != first->end->hash;
    return tests_absence && (!has_value || (is_last && holds_more && span_is(define->macro->body, "1"))) &&
           is_only_directives((struct span){code.source, 0, code.begin}) &&
           is_only_directives((struct span){code.source, code.end, code.source->size});
}

static const struct directives *directives_of(struct source *source)
{
    if (source->directives)
        return source->directives;
    struct arena *arena = source->arena;
    struct directives *found = source->directives = ARENA_NEW(arena, struct directives);
    *found = (struct directives){arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena),
                                 arena_text_table(arena)};
    struct branch *open = NULL;
    size_t count;
    const struct token *tokens = source_tokens(source, &count);
    for (size_t i = 0; i < count; i++) {
        if (!tokens[i].starts_directive)
            continue;
        struct directive *directive = read_directive(&tokens[i]);
        open = place(found, directive, open);
        g_ptr_array_add(found->all, directive);
        if (directive->kind == DIRECTIVE_INCLUDE && directive->name)
            g_ptr_array_add(found->inclusions, directive);
        if (directive->macro) {
            g_ptr_array_add(found->macros, (void *)directive->macro);
            g_ptr_array_add(table_list(arena, found->macros_by_name, directive->name), (void *)directive->macro);
        }
    }
    struct branch *first = found->branches->len ? found->branches->pdata[0] : NULL;
    if (first)
        first->is_guard = is_guard(first);
    return found;
}

const GPtrArray *source_directives(struct source *source)
{
    return directives_of(source)->all;
}

const GPtrArray *source_branches(struct source *source)
{
    return directives_of(source)->branches;
}

const GPtrArray *source_macros(struct source *source)
{
    return directives_of(source)->macros;
}

const GPtrArray *source_inclusions(struct source *source)
{
    return directives_of(source)->inclusions;
}

const GPtrArray *source_macros_named(struct source *source, const char *name)
{
    return g_hash_table_lookup(directives_of(source)->macros_by_name, name);
}

/* The last directive that begins at or before a span. */
static const struct directive *directive_before(struct span span)
{
    const GPtrArray *all = span.source ? source_directives(span.source) : NULL;
    unsigned low = 0, high = all ? all->len : 0;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (((const struct directive *)all->pdata[middle])->span.begin <= span.begin)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? all->pdata[low - 1] : NULL;
}

const struct directive *directive_of(const struct token *token)
{
    return token && token->in_directive ? directive_before(token->span) : NULL;
}

const struct directive *directive_holding(struct span span)
{
    const struct directive *directive = directive_before(span);
    return directive && span.begin < directive->span.end ? directive : NULL;
}

const struct branch *branch_around(struct span span)
{
    const struct directive *directive = directive_before(span);
    if (!directive)
        return NULL;
    const struct branch *branch = directive->branch ? directive->branch : directive->within;
    while (branch && !span_contains(branch->code, span))
        branch = branch->parent;
    return branch;
}

bool directive_starts(const struct token *token, enum directive_kind kind)
{
    return token && token->starts_directive && directive_of(token)->kind == kind;
}

bool directive_is_conditional(const struct directive *directive)
{
    return directive && (directive->kind == DIRECTIVE_IF || directive->kind == DIRECTIVE_ELIF ||
                         directive->kind == DIRECTIVE_ELSE || directive->kind == DIRECTIVE_ENDIF);
}

bool branch_is_within(const struct branch *inner, const struct branch *outer)
{
    return !outer || (inner && span_contains(outer->code, inner->code));
}

int macro_parameter(const struct macro *macro, const struct token *word, bool *is_variadic)
{
    if (!macro->parameters || !word || word->kind != TOKEN_WORD)
        return -1;
    const char *name = token_name(word);
    int index = 0;
    for (const struct token *token = token_next(macro->parameters); !token_is(token, ")"); token = token_next(token)) {
        index += token_is(token, ",");
        *is_variadic = token_is(token, "...") || token_is(token_next(token), "...");
        if (token_is(token, name) || (token_is(token, "...") && strcmp(name, "__VA_ARGS__") == 0))
            return index;
    }
    return -1;
}
