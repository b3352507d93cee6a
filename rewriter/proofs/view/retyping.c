#include "proofs/view/retyping.h"

#include "facts/link/link.h"
#include "proofs/view/call_text.h"
#include "proofs/view/type_graph.h"

#include <string.h>

static void stop_at(struct retyping *retyping, struct obstacle *obstacle)
{
    retyping->obstacle = retyping->obstacle ? retyping->obstacle : obstacle;
}

static bool holds_view_of(struct project *project, const struct node *handle, const struct group *group)
{
    const GPtrArray *values = flow_values(project, NULL, handle);
    FOR_EACH (const struct site *, site, group->sites)
        if (lists_meet(values, site->values))
            return true;
    return false;
}

static GPtrArray *find_seeds(struct project *project, const struct group *group, struct retyping *retyping)
{
    GPtrArray *seeds = arena_list(project->arena);
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (struct node *, call, site->is_view ? NULL : site->calls)
            if (call_is_binding(call))
                g_ptr_array_add(seeds, call);
    FOR_EACH (const struct wrapped_handle *, wrapped, type_graph_of(project)->wrapped_handles) {
        const struct type *class = type_referent(wrapped->object->type);
        if (strcmp(class->name, "clm::View") == 0 || !holds_view_of(project, wrapped->handle, group))
            continue;
        if (becomes_view(class))
            g_ptr_array_add(seeds, (void *)wrapped->object);
        else
            stop_at(retyping,
                    obstacle_new(project->arena, "kept-uneditable", node_place(wrapped->handle),
                                 "hold it in a cl::Buffer or a plain cl_mem",
                                 "the handle is put into a `%s`, which would give it to the driver", class->name));
    }
    return seeds;
}

static void add_member(struct project *project, struct retyping *retyping, const struct node *argument)
{
    const struct node *call = argument->parent;
    enum call_kind kind = call_kind(call);
    if (!call_is_binding(call) || call_is_twin(call) || kind == CALL_NONE || kind == CALL_FUNCTOR ||
        call->symbol->is_constructor ||
        (call_has_receiver(call) && call_argument_at(call, 0) == argument && kind != CALL_ON_DESTROY))
        return;
    const struct token *name = token_from(call->name.source, call->name.begin);
    if (has_member_twin(name))
        list_add_once(retyping->members, name);
    else
        stop_at(retyping, obstacle_new(project->arena, "kept-uneditable", node_place(call), NULL,
                                       "`%s` has no form that takes a view", call->symbol->qualified));
}

/* Whether a word is an argument of a call that gets its twin even where it is not parsed. */
static bool is_given_to_twin(const struct token *word)
{
    const struct token *token = token_previous(word);
    while (token && !token_is(token, "(") && !token_is(token, ";") && !token_is(token, "{"))
        token = token_previous(token_is(token, ")") && token_partner(token) ? token_partner(token) : token);
    const struct token *callee = token_is(token, "(") ? token_previous(token) : NULL;
    return callee && (has_member_twin(callee) || known_call_named(span_text(callee->span)));
}

/* No compiler has seen an inactive branch, so nothing shows that it would still compile. */
static struct obstacle *find_inactive_use(struct project *project, const struct node *reference)
{
    const struct symbol *variable = reference->symbol;
    const struct node *scope = variable->kind <= SYMBOL_PARAMETER ? node_function(reference) : NULL;
    FOR_EACH (const struct span *, skipped, reference->unit->skipped) {
        if (scope && !span_contains(scope->expansion, *skipped))
            continue;
        FOR_EACH_TOKEN_IN (token, *skipped)
            if (token_is(token, variable->name) && !link_covers(project, token->span) && !is_given_to_twin(token))
                return obstacle_new(project->arena, "kept-uneditable", token->span,
                                    "define the branch's macro with -D, so that it is read",
                                    "`%s` would become a clm::View, and an inactive branch uses it", variable->name);
    }
    return NULL;
}

static void spread(struct project *project, GPtrArray *reached, struct retyping *retyping)
{
    const struct type_graph *graph = type_graph_of(project);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    FOR_EACH (void *, vertex, reached) {
        if (!g_hash_table_add(seen, vertex))
            continue;
        FOR_EACH (void *, next, g_hash_table_lookup(graph->edges, vertex))
            g_ptr_array_add(reached, next);
        if (g_hash_table_contains(graph->tokens, vertex))
            g_ptr_array_add(retyping->types, vertex);
        if (!g_hash_table_contains(graph->nodes, vertex))
            continue;
        const struct node *node = vertex;
        g_ptr_array_add(retyping->nodes, vertex);
        add_member(project, retyping, node);
        if (g_hash_table_contains(graph->symbols, node->symbol) && g_hash_table_add(checked, node->symbol))
            stop_at(retyping, find_inactive_use(project, node));
    }
}

const struct retyping *retyping_of(struct project *project, const struct group *group)
{
    static const char question;
    void **known = project_memo(project, (struct memo_key){.question = &question, .first = group});
    if (*known)
        return *known;
    struct arena *arena = project->arena;
    struct retyping *retyping = *known = ARENA_NEW(arena, struct retyping);
    *retyping = (struct retyping){arena_list(arena), arena_list(arena), arena_list(arena), NULL};
    spread(project, find_seeds(project, group, retyping), retyping);
    if (!retyping->obstacle && retyping->nodes->len)
        retyping->obstacle = find_type_test(project, group, retyping);
    return retyping;
}
