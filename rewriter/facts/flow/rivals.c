/* Kernels that an inactive #if branch chooses. No tree shows that code, so it is searched by token: first for the
 * statements that name a kernel or pass a handle on, then for those of them that concern a given kernel. */
#include "facts/flow/builder.h"
#include "facts/flow/identity.h"
#include "facts/link/link.h"

enum { CALL_DEPTH = 3 };

struct choice {
    struct rival rival;
    const struct token *token;
    struct span statement, branch; /* the statement up to any `=`, if the token is a handle */
    bool is_argument;              /* a handle that is only given to a call */
};

static const char *string_contents(const struct token *token)
{
    struct span span = token->span;
    return g_intern_string(span_text((struct span){span.source, span.begin + 1, span.end - 1}));
}

static bool ends_statement(const struct token *token)
{
    return !token || token_is(token, ";") || (token_is(token, "{") && token_is(token_previous(token), ")"));
}

static struct span statement_around(const struct token *token)
{
    const struct token *first = token, *last = token;
    while (!ends_statement(token_previous(first)))
        first = token_previous(first);
    while (!ends_statement(token_next(last)))
        last = token_next(last);
    return span_join(first->span, last->span);
}

static void add_choice(struct flow *flow, struct choice choice)
{
    struct choice *added = ARENA_NEW(flow->arena, struct choice);
    *added = choice;
    g_ptr_array_add(flow->inactive_choices, added);
}

static void find_names(struct flow *flow, struct span branch, GHashTable *kernel_names)
{
    FOR_EACH_TOKEN_IN (token, branch) {
        const char *name = token->kind == TOKEN_STRING ? string_contents(token) : NULL;
        if (name && g_hash_table_contains(kernel_names, name))
            add_choice(flow, (struct choice){{name, NULL}, token, statement_around(token), branch, false});
    }
}

static bool is_in_scope(const struct symbol *holder, struct span at)
{
    const struct node *function = node_function(holder->definition);
    if (holder->kind == SYMBOL_FIELD || holder->kind == SYMBOL_GLOBAL)
        return true;
    return function && span_contains(function->expansion, at);
}

/* `kernel = other;` or `run(other);`, where the cell is that of `other`. */
static void find_handles(struct flow *flow, const struct cell *cell)
{
    FOR_EACH (const struct span *, at, link_hidden_mentions(flow->project, cell->symbol->name)) {
        const struct token *token = token_from(at->source, at->begin), *sign = token;
        if (token->in_directive || token_is(token_next(token), "=") || !is_in_scope(cell->symbol, *at))
            continue;
        while (!ends_statement(sign) && !token_is(sign, "=") && !token_is(sign, "(") && !token_is(sign, ","))
            sign = token_previous(sign);
        if (ends_statement(sign))
            continue;
        struct span target = statement_around(sign);
        target.end = sign->span.begin;
        FOR_EACH (const struct value *, value, cell->values)
            if (value->kind == VALUE_KERNEL)
                add_choice(flow, (struct choice){{NULL, value}, token, target, *at, !token_is(sign, "=")});
    }
}

static void find_choices(struct flow *flow)
{
    g_autoptr(GHashTable) kernel_names = g_hash_table_new(NULL, NULL);
    GHashTable *seen = span_table(flow->arena);
    flow->inactive_choices = arena_list(flow->arena);
    FOR_EACH (const struct kernel *, kernel, flow->project->kernels)
        g_hash_table_add(kernel_names, (void *)kernel->name);
    FOR_EACH (const struct unit *, unit, flow->project->hosts)
        FOR_EACH (struct span *, branch, unit->skipped)
            if (g_hash_table_add(seen, branch))
                find_names(flow, *branch, kernel_names);
    FOR_EACH (const struct cell *, cell, flow->cells)
        if (values_have(cell->values, VALUE_KERNEL))
            find_handles(flow, cell);
}

/* Whether the file also defines that macro as one of the names. */
static bool redefines_name(const struct token *macro, const GPtrArray *names)
{
    const char *word = span_text(macro->span);
    FOR_EACH_TOKEN (token, macro->span.source) {
        const struct token *body = token->in_directive && token_is(token, word) ? token_next(token) : NULL;
        FOR_EACH (const struct value *, name, body && body->kind == TOKEN_STRING ? names : NULL)
            if (name->kind == VALUE_STRING && g_strcmp0(name->origin->text, string_contents(body)) == 0)
                return true;
    }
    return false;
}

static bool defines_function(struct span branch, const char *name)
{
    FOR_EACH_TOKEN_IN (token, branch)
        if (token_is(token, name) && token_is(token_next(token_partner(token_next(token))), "{"))
            return true;
    return false;
}

static bool makes_slices(struct project *project, const struct node *function, unsigned depth)
{
    FOR_EACH_NODE (node, function) {
        if (call_kind(node) == CALL_CREATE_SLICE)
            return true;
        FOR_EACH (const struct node *, callee, depth && node->kind == NODE_CALL ? link_callees(project, node) : NULL)
            if (makes_slices(project, callee, depth - 1))
                return true;
    }
    return false;
}

static bool concerns_holder(struct project *project, const struct choice *choice, const struct symbol *holder)
{
    /* A function that makes its own slices gives them to whichever kernel it is called with. */
    const struct node *function = holder->kind == SYMBOL_PARAMETER ? node_function(holder->definition) : NULL;
    if (function && span_has_word(choice->statement, function->symbol->name) &&
        makes_slices(project, function, CALL_DEPTH))
        return true;
    if (choice->is_argument)
        return false;
    if (holder->kind != SYMBOL_FUNCTION)
        return is_in_scope(holder, choice->token->span) && span_has_word(choice->statement, holder->name);
    return span_has_word(choice->statement, "return") &&
           (is_in_scope(holder, choice->token->span) || defines_function(choice->branch, holder->name));
}

static bool concerns(struct project *project, const struct choice *choice, const GPtrArray *holders,
                     const GPtrArray *names)
{
    const struct token *macro = token_previous(choice->token);
    if (choice->token->in_directive)
        return token_is(token_previous(macro), "define") && redefines_name(macro, names);
    FOR_EACH (const struct symbol *, holder, holders)
        if (concerns_holder(project, choice, holder))
            return true;
    return false;
}

GPtrArray *inactive_rivals(struct project *project, const struct value *kernel, const GPtrArray *names)
{
    struct flow *flow = project->flow;
    if (!flow->inactive_choices)
        find_choices(flow);
    if (flow->inactive_choices->len == 0)
        return NULL;
    GPtrArray *rivals = arena_list(project->arena), *held = values_of_kind(project, names, VALUE_STRING);
    g_ptr_array_add(held, (void *)kernel);
    const GPtrArray *holders = flow_holders_of_any(project, held);
    FOR_EACH (struct choice *, choice, flow->inactive_choices)
        if (concerns(project, choice, holders, names))
            g_ptr_array_add(rivals, &choice->rival);
    return rivals;
}
