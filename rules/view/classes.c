/* Makes a clm::View of each cl::Buffer that a group's views reach, and renames the calls that are then given one.
 *
 * A view must never enter a cl::Buffer, whose code would hand it to the driver. A View does not convert to one, so
 * whatever the search below misses fails to compile, and the check of the result keeps the group. */
#include "facts/link/link.h"
#include "view/type_graph.h"

#include <string.h>

static bool holds_view_of(struct project *project, const struct node *handle, const struct group *group)
{
    const GPtrArray *values = flow_values(project, NULL, handle);
    FOR_EACH (const struct site *, site, group->sites)
        if (lists_meet(values, site->values))
            return true;
    return false;
}

static GPtrArray *find_seeds(struct pass *pass, struct group *group)
{
    GPtrArray *seeds = arena_list(pass->arena);
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (struct node *, call, site->is_view ? NULL : site->calls)
            if (call_is_binding(call))
                g_ptr_array_add(seeds, call);
    FOR_EACH (const struct adoption *, adoption, type_graph_of(pass)->adoptions) {
        const char *class = type_referent(adoption->object->type)->name;
        if (strcmp(class, "clm::View") == 0 || !holds_view_of(pass->project, adoption->handle, group))
            continue;
        if (becomes_view(type_referent(adoption->object->type)))
            g_ptr_array_add(seeds, (void *)adoption->object);
        else
            plan_refuse_group(
                pass->plan, group,
                view_obstacle(node_place(adoption->handle),
                              arena_printf(pass->arena,
                                           "the handle is put into a `%s`, which would give it to the driver", class),
                              "hold it in a cl::Buffer or a plain cl_mem"));
    }
    return seeds;
}

static void rename_user(struct pass *pass, struct group *group, struct finding *finding, const struct node *argument,
                        GPtrArray *renamed)
{
    const struct node *call = argument->parent;
    enum call_kind kind = call_kind(call);
    if (!call_is_binding(call) || call_is_twin(call) || kind == CALL_NONE || kind == CALL_FUNCTOR ||
        call->symbol->is_constructor || (call_has_receiver(call) && call_argument_at(call, 0) == argument))
        return;
    const struct token *name = token_from(call->name.source, call->name.begin);
    if (name && !list_add_once(renamed, name))
        return;
    if (!name || !has_member_twin(name) || !rename_member(pass, finding, name, call->symbol->name))
        plan_refuse_group(
            pass->plan, group,
            view_obstacle(node_place(call),
                          arena_printf(pass->arena, "`%s` has no form that takes a view", call->symbol->qualified),
                          NULL));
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
static void check_inactive_uses(struct pass *pass, struct group *group, const struct node *reference)
{
    const struct symbol *variable = reference->symbol;
    const struct node *scope = variable->kind <= SYMBOL_PARAMETER ? node_function(reference) : NULL;
    FOR_EACH (const struct span *, skipped, reference->unit->skipped) {
        if (scope && !span_contains(scope->expansion, *skipped))
            continue;
        FOR_EACH_TOKEN_IN (token, *skipped)
            if (token_is(token, variable->name) && !link_covers(pass->project, token->span) && !is_given_to_twin(token))
                plan_refuse_group(
                    pass->plan, group,
                    view_obstacle(token->span,
                                  arena_printf(pass->arena,
                                               "`%s` would become a clm::View, and an inactive branch uses it",
                                               variable->name),
                                  "define the branch's macro with -D, so that it is read"));
    }
}

void retype_buffers(struct pass *pass, struct group *group, struct finding *finding)
{
    const struct type_graph *graph = type_graph_of(pass);
    GPtrArray *reached = find_seeds(pass, group), *renamed = arena_list(pass->arena);
    GHashTable *seen = arena_table(pass->arena), *checked = arena_table(pass->arena);
    FOR_EACH (void *, vertex, reached) {
        if (!g_hash_table_add(seen, vertex))
            continue;
        FOR_EACH (void *, next, g_hash_table_lookup(graph->edges, vertex))
            g_ptr_array_add(reached, next);
        if (g_hash_table_contains(graph->tokens, vertex)) {
            edit_replace(finding, qualified_name(vertex), "clm::View");
            need_support(pass, qualified_name(vertex), "View");
        } else if (g_hash_table_contains(graph->nodes, vertex)) {
            const struct node *node = vertex;
            rename_user(pass, group, finding, node, renamed);
            if (g_hash_table_contains(graph->symbols, node->symbol) && g_hash_table_add(checked, node->symbol))
                check_inactive_uses(pass, group, node);
        }
    }
}

bool has_view_class(struct pass *pass, const struct program *program)
{
    FOR_EACH (struct source *, source, program_sources(pass, program))
        FOR_EACH (const struct need *, need, needs_of(pass, source))
            if (strcmp(need->name, "View") == 0 || strcmp(need->name, "createView") == 0)
                return true;
    return false;
}
