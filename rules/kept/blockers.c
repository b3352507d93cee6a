#include "kept/blockers.h"

#include "proofs/alignment/alignment.h"

enum { MOST_SHOWN = 8 };

static bool is_own(const struct obstacle *obstacle, const struct site *site)
{
    return !obstacle->site || obstacle->site == site;
}

const struct obstacle *first_blocker(const struct group *group, const struct site *site)
{
    const struct obstacle *decisive = group->obstacle ? group->obstacle : group->doubts->pdata[0];
    FOR_EACH (const struct obstacle *, obstacle, is_own(decisive, site) ? NULL : group->doubts)
        if (obstacle->site == site && g_str_equal(obstacle->rule, decisive->rule))
            return obstacle;
    return decisive;
}

/* The way from the site to the obstacle, and the obstacle itself unless the way ends there. */
static void add_way(struct pass *pass, struct finding *finding, const struct site *site,
                    const struct obstacle *obstacle)
{
    GPtrArray *chain = finding->chain;
    FOR_EACH (const struct value *, slice, obstacle->use ? site->values : NULL)
        if (chain->len == 0)
            flow_chain(pass->project, slice, (struct occurrence){obstacle->use, obstacle->frame}, chain);
    const struct node *call = obstacle->use ? obstacle->use->parent : NULL;
    if (call_argument(call, ROLE_KERNEL) && !span_equal(obstacle->at, node_place(call)))
        chain_add(pass->arena, chain, node_place(call), "set as a kernel argument");
    list_merge(chain, obstacle->chain);
    const struct step *last = chain->len ? chain->pdata[chain->len - 1] : NULL;
    if (obstacle->at.source && !span_equal(obstacle->at, site->at) && !(last && span_equal(last->at, obstacle->at)))
        chain_add(pass->arena, chain, obstacle->at, "this is what blocks it");
}

struct finding *report_blockers(struct pass *pass, struct group *group, const struct site *site,
                                const struct obstacle *first, const char *opening)
{
    bool is_shared = !is_own(first, site);
    struct finding *finding = report(pass, site->at, "%s%s: %s", opening,
                                     is_shared ? ", as another that shares its uses is" : "", first->reason);
    finding->group = group;
    if (site->calls->len && surely(origin_suits_driver(pass->project, site)))
        finding->level = LEVEL_NOTE;
    finding->advice = first->advice;
    if (is_shared)
        chain_add(pass->arena, finding->chain, first->site->at, "this is the other");
    else
        add_way(pass, finding, site, first);
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(told, (void *)first->reason);
    FOR_EACH (const struct obstacle *, other, group->doubts)
        if (is_own(other, site) && g_hash_table_add(told, (void *)other->reason) &&
            g_hash_table_size(told) <= MOST_SHOWN)
            chain_add(pass->arena, finding->chain, other->at.source ? other->at : site->at,
                      arena_printf(pass->arena, "also: %s", other->reason));
    if (g_hash_table_size(told) > MOST_SHOWN)
        chain_add(pass->arena, finding->chain, site->at,
                  arena_printf(pass->arena, "and %u more reasons", g_hash_table_size(told) - MOST_SHOWN));
    return finding;
}
