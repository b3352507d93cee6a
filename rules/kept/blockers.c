#include "kept/blockers.h"

#include "proofs/alignment/alignment.h"

enum { MOST_SHOWN = 8 };

static bool is_own(const struct obstacle *obstacle, const struct site *site)
{
    return !obstacle->site || obstacle->site == site;
}

/* Under one rule there are obstacles that keep a site, and doubts that would only guard it. */
static bool is_like(const struct group *group, const struct obstacle *obstacle, const struct obstacle *decisive)
{
    bool is_as_grave = !group->obstacle || g_str_equal(obstacle->reason, decisive->reason);
    FOR_EACH (const struct real_use *, use, is_as_grave ? NULL : group->real_uses)
        is_as_grave |= use->why == obstacle;
    return is_as_grave && g_str_equal(obstacle->rule, decisive->rule);
}

const struct obstacle *first_blocker(const struct group *group, const struct site *site)
{
    const struct obstacle *decisive = group->obstacle ? group->obstacle : group->doubts->pdata[0];
    FOR_EACH (const struct obstacle *, obstacle, is_own(decisive, site) ? NULL : group->doubts)
        if (obstacle->site == site && is_like(group, obstacle, decisive))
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

/* A header that is not found takes declarations with it, and then functions, kernels' texts and their callers. */
static bool may_follow_from_headers(const struct obstacle *obstacle)
{
    static const char *const rules[] = {"kept-unparsed", "kept-kernel", "kept-library", NULL};
    return obstacle->rule && g_strv_contains(rules, obstacle->rule);
}

static void add_missing(const struct unit *unit, GHashTable *told, GPtrArray *missing)
{
    FOR_EACH (struct inclusion *, inclusion, unit->inclusions)
        if (!inclusion->path && g_hash_table_add(told, (void *)inclusion->written))
            g_ptr_array_add(missing, inclusion);
    FOR_EACH (const struct unit *, build, unit->builds)
        if (build->base)
            add_missing(build, told, missing);
}

/* Each header that the site's programs do not find (struct inclusion), if that may be why it is blocked. */
static GPtrArray *missing_headers(struct pass *pass, const struct group *group, const struct site *site,
                                  const struct obstacle *first)
{
    GPtrArray *missing = arena_list(pass->arena);
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct unit *, unit, may_follow_from_headers(first) ? pass->project->hosts : NULL)
        if (list_has(unit->sources, site->at.source) || lists_meet(unit->programs, group->programs))
            add_missing(unit, told, missing);
    return missing;
}

static void add_headers(struct pass *pass, struct finding *finding, const GPtrArray *missing)
{
    g_autoptr(GString) names = g_string_new("");
    FOR_EACH (const struct inclusion *, inclusion, missing)
        g_string_append_printf(names, "%s`%s`", names->len ? ", " : "", inclusion->written);
    chain_add(pass->arena, finding->chain, ((struct inclusion *)missing->pdata[0])->directive,
              arena_printf(pass->arena, "not found: %s", names->str));
    finding->advice = arena_printf(pass->arena, "install or generate what is not found, or give its folder with -I%s%s",
                                   finding->advice ? "; failing that, " : "", finding->advice ? finding->advice : "");
}

static void add_other_reasons(struct pass *pass, struct finding *finding, const struct site *site,
                              const struct obstacle *first)
{
    unsigned most = pass->project->settings->verbose ? G_MAXUINT : MOST_SHOWN;
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) reasons = g_string_new("");
    g_hash_table_add(told, (void *)first->reason);
    FOR_EACH (const struct obstacle *, other, finding->group->doubts) {
        if (!is_own(other, site) || !g_hash_table_add(told, (void *)other->reason) || g_hash_table_size(told) > most)
            continue;
        chain_add(pass->arena, finding->chain, other->at.source ? other->at : site->at,
                  arena_printf(pass->arena, "also: %s", other->reason));
        g_string_append(reasons, other->reason);
    }
    if (g_hash_table_size(told) > most)
        chain_add(pass->arena, finding->chain, site->at,
                  arena_printf(pass->arena, "and %u more, which --verbose lists", g_hash_table_size(told) - most));
    finding->other_reasons = arena_copy(pass->arena, reasons->str, reasons->len);
}

struct finding *report_blockers(struct pass *pass, struct group *group, const struct site *site,
                                const struct obstacle *first, const char *opening)
{
    bool is_shared = !is_own(first, site);
    const GPtrArray *missing = missing_headers(pass, group, site, first);
    struct finding *finding =
        report(pass, site->at, "%s%s%s: %s", opening, is_shared ? ", as another that shares its uses is" : "",
               missing->len ? ", perhaps only for lack of a header" : "", first->reason);
    finding->group = group;
    if (site->calls->len && surely(origin_suits_driver(pass->project, site)))
        finding->level = LEVEL_NOTE;
    finding->advice = first->advice;
    if (is_shared)
        chain_add(pass->arena, finding->chain, first->site->at, "this is the other");
    else
        add_way(pass, finding, site, first);
    add_other_reasons(pass, finding, site, first);
    if (missing->len)
        add_headers(pass, finding, missing);
    return finding;
}
