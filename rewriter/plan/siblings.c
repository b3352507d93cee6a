/* Whether two groups may use one parent at the same time. */
#include "plan/obstacles.h"

static bool share_parent(struct project *project, const struct site *a, const struct site *b)
{
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) lists = g_hash_table_new(NULL, NULL);
    FOR_EACH (struct value *, slice, a->values) {
        const GPtrArray *made_from = flow_made_from(project, slice, ROLE_MEMORY);
        g_hash_table_add(parents, slice);
        FOR_EACH (struct value *, parent, g_hash_table_add(lists, (void *)made_from) ? made_from : NULL)
            g_hash_table_add(parents, parent);
    }
    FOR_EACH (const struct value *, slice, b->values) {
        if (g_hash_table_contains(parents, slice))
            return true;
        FOR_EACH (const struct value *, parent, flow_made_from(project, slice, ROLE_MEMORY))
            if (g_hash_table_contains(parents, parent) &&
                (parent->kind != VALUE_UNKNOWN ||
                 lists_meet(slice->origin->unit->programs, ((struct node *)a->calls->pdata[0])->unit->programs)))
                return true;
    }
    return false;
}

static struct span extend(struct span life, const struct node *function, const struct node *call,
                          const struct frame *frame)
{
    for (; node_function(call) != function && frame && frame->caller; frame = frame->caller)
        call = frame->call;
    return node_function(call) == function ? span_join(life, call->expansion) : (struct span){0};
}

/* From the creation to the last use, if that is all within one function and no field or global keeps the handle. */
static struct span lifetime(struct project *project, const struct site *site)
{
    const struct node *call = site->calls->pdata[0], *function = node_function(call);
    struct span life = call->expansion;
    FOR_EACH (const struct symbol *, holder, flow_holders_of_any(project, site->values))
        if (holder->kind != SYMBOL_PARAMETER && (holder->kind != SYMBOL_LOCAL || !type_is_memory(holder->type)))
            return (struct span){0};
    FOR_EACH (const struct use *, use, site->uses)
        life = extend(life, function, use->call, use->frame);
    FOR_EACH (const struct binding *, binding, site->bindings)
        life = extend(life, function, binding->call, binding->frame);
    /* An object of the bindings lives to the end of its block. */
    const struct node *statement = node_statement(call);
    return call_is_binding(call) && statement ? span_join(life, span_finish(statement->parent->expansion)) : life;
}

static bool share_launch(const struct site *a, const struct site *b)
{
    FOR_EACH (const struct binding *, first, a->bindings)
        FOR_EACH (const struct binding *, second, b->bindings)
            if (lists_meet(first->kernels, second->kernels) && (first->index != second->index || first->index < 0))
                return true;
    return false;
}

static bool may_coincide(struct project *project, const struct site *a, const struct site *b)
{
    struct span first = lifetime(project, a), second = lifetime(project, b);
    if (!first.source || !second.source || share_launch(a, b))
        return true;
    return first.source == second.source && first.begin < second.end && second.begin < first.end;
}

/* A site that is not parsed may be a sibling of any other in its function. */
static bool is_beside(const struct site *site, const struct site *unparsed)
{
    const struct node *function = node_function(site->calls->pdata[0]);
    return function && span_contains(function->expansion, unparsed->at);
}

struct obstacle *overlaps_kept(struct project *project, const struct group *group, const struct group *kept)
{
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (const struct site *, sibling, site->calls->len ? kept->sites : NULL)
            if (sibling->calls->len ? share_parent(project, site, sibling) && may_coincide(project, site, sibling)
                                    : is_beside(site, sibling))
                return obstacle_new(project->arena, "kept-sibling", sibling->at, "migrate that one too",
                                    "another sub-buffer of its parent stays, and a parent may not be in use together "
                                    "with its sub-buffer");
    return NULL;
}
