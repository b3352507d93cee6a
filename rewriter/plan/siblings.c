/* How a group's fate bears on the other slices of its parent, and of its launches. */
#include "facts/calls/calls.h"
#include "facts/control/control.h"
#include "facts/values/values.h"
#include "plan/obstacles.h"

/* The site's own slices, and all that they may be cut from. */
static GHashTable *family_of(struct project *project, const struct site *site)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, site, NULL, 0});
    if (!*slot) {
        *slot = arena_table(project->arena);
        FOR_EACH (struct value *, slice, site->values) {
            g_hash_table_add(*slot, slice);
            FOR_EACH (struct value *, parent, flow_made_from(project, slice, ROLE_MEMORY))
                g_hash_table_add(*slot, parent);
        }
    }
    return *slot;
}

static bool share_parent(struct project *project, const struct site *a, const struct site *b)
{
    GHashTableIter members;
    g_hash_table_iter_init(&members, family_of(project, a));
    bool share_program = lists_meet(((struct node *)a->calls->pdata[0])->unit->programs,
                                    ((struct node *)b->calls->pdata[0])->unit->programs);
    for (void *member; g_hash_table_iter_next(&members, &member, NULL);)
        if (g_hash_table_contains(family_of(project, b), member) &&
            (share_program || ((struct value *)member)->kind != VALUE_UNKNOWN))
            return true;
    return false;
}

static bool add_lifted(GPtrArray *uses, const struct node *function, struct node *call, const struct frame *frame)
{
    for (; node_function(call) != function && frame && frame->caller; frame = frame->caller)
        call = frame->call;
    g_ptr_array_add(uses, call);
    return node_function(call) == function;
}

/* The calls in its own function that use a site's handle; NULL if the handle may outlive that function. */
static const GPtrArray *local_uses(struct project *project, const struct site *site)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, site, NULL, 0});
    if (!*slot) {
        const struct node *call = site->calls->pdata[0], *function = node_function(call);
        GPtrArray *uses = *slot = arena_list(project->arena);
        bool is_local = function && site->calls->len == 1;
        FOR_EACH (const struct symbol *, holder, flow_holders_of_any(project, site->values))
            is_local &=
                holder->kind == SYMBOL_PARAMETER || (holder->kind == SYMBOL_LOCAL && type_is_memory(holder->type));
        FOR_EACH (const struct use *, use, site->uses)
            is_local &= add_lifted(uses, function, use->call, use->frame);
        FOR_EACH (const struct binding *, binding, site->bindings)
            is_local &= add_lifted(uses, function, binding->call, binding->frame);
        /* An object of the bindings lives to the end of its block. */
        if (is_local && call_is_binding(call) && node_statement(call))
            g_ptr_array_add(uses, node_statement(call)->parent);
        if (!is_local)
            g_ptr_array_set_size(uses, 0);
    }
    return ((GPtrArray *)*slot)->len ? *slot : NULL;
}

/* Whether `other` may be made after `site` is, and before the last use of that slice. */
static bool may_be_made_during(struct project *project, const struct site *site, const struct site *other)
{
    const struct node *creation = site->calls->pdata[0], *function = node_function(creation);
    const struct control *control = control_of(project, function);
    GHashTableIter makers;
    g_hash_table_iter_init(&makers, calls_leading_to(project, other->calls));
    for (void *maker; g_hash_table_iter_next(&makers, &maker, NULL);)
        FOR_EACH (const struct node *, use,
                  node_function(maker) == function && control_reaches(control, creation, maker, NULL)
                      ? local_uses(project, site)
                      : NULL)
            if (use == maker || control_reaches(control, maker, use, site->calls))
                return true;
    return false;
}

static bool share_launch(const struct site *a, const struct site *b)
{
    FOR_EACH (const struct binding *, first, a->bindings)
        FOR_EACH (const struct binding *, second, b->bindings)
            if ((first->index != second->index || first->index < 0) && lists_meet(first->kernels, second->kernels))
                return true;
    return false;
}

static bool may_coincide(struct project *project, const struct site *a, const struct site *b)
{
    return !local_uses(project, a) || !local_uses(project, b) || share_launch(a, b) ||
           may_be_made_during(project, a, b) || may_be_made_during(project, b, a);
}

/* A site that is not parsed may be a sibling of any other in its function. */
static bool is_beside(const struct site *site, const struct site *unparsed)
{
    const struct node *function = node_function(site->calls->pdata[0]);
    return function && span_contains(function->expansion, unparsed->at);
}

struct obstacle *overlaps_real_slice(struct project *project, const struct group *group, const struct group *real)
{
    FOR_EACH (const struct site *, site, group->sites)
        FOR_EACH (const struct site *, sibling, site->calls->len ? real->sites : NULL)
            if (sibling->calls->len ? share_parent(project, site, sibling) && may_coincide(project, site, sibling)
                                    : is_beside(site, sibling))
                return obstacle_new(
                    project->arena, "kept-sibling", sibling->at, "migrate that one too",
                    "another slice that may have the same parent stays a sub-buffer, and a parent may not be "
                    "in use together with its sub-buffer");
    return NULL;
}

static bool share_region(struct project *project, const struct node *first, const struct node *second)
{
    const struct node *a = node_address_of(call_argument(first, ROLE_REGION)),
                      *b = node_address_of(call_argument(second, ROLE_REGION));
    if (!node_variable(a) || node_variable(a) != node_variable(b))
        return false;
    const struct reaching *one = value_reaching(project, a), *other = value_reaching(project, b);
    bool is_same = surely(one->is_known) && surely(other->is_known) && one->has_start == other->has_start &&
                   one->writes->len == other->writes->len;
    FOR_EACH (const struct write *, write, one->writes)
        is_same &= list_has(other->writes, write);
    return is_same;
}

struct obstacle *fails_with_kept(struct project *project, const struct group *group, const struct group *kept)
{
    const struct site *site = group->sites->pdata[0];
    FOR_EACH (const struct site *, partner, group->sites->len == 1 && site->calls->len ? kept->sites : NULL)
        if (partner->calls->len && share_region(project, site->calls->pdata[0], partner->calls->pdata[0]) &&
            share_launch(site, partner))
            return obstacle_new(project->arena, "kept-sibling", partner->at, "migrate that one too",
                                "its launch also takes a sub-buffer that is kept, at the same origin");
    return NULL;
}
