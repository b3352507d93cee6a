/* Tells what all the rounds came to, in the places of the files as they were. */
#include "driver/stages.h"
#include "edit/embedding.h"
#include "proofs/alignment/alignment.h"
#include "scan/scan.h"

#include <string.h>

static struct finding *as_before(struct migration *migration, struct finding *finding)
{
    finding->at = place_before(migration->project, migration->changes, finding->at);
    GPtrArray *chain = arena_list(migration->project->arena);
    FOR_EACH (const struct step *, step, finding->chain)
        chain_add(migration->project->arena, chain, place_before(migration->project, migration->changes, step->at),
                  step->text);
    finding->chain = chain;
    if (finding->group && finding->group->sites->len) {
        struct span at =
            place_before(migration->project, migration->changes, ((struct site *)finding->group->sites->pdata[0])->at);
        FOR_EACH (const struct site *, site, migration->project->sites)
            if (site->at.source == at.source && site->at.begin == at.begin)
                finding->group = plan_group_of(migration->plan, site);
    }
    return finding;
}

/* A fix that had to wait for another is told like the rest. The support code's own upkeep is not. */
void add_late_fixes(struct migration *migration, const struct round *round)
{
    FOR_EACH (struct finding *, finding, round->findings)
        if (finding->edits->len && !finding->is_quiet && !finding->program)
            g_ptr_array_add(migration->findings, as_before(migration, finding));
}

static int compare_findings(gconstpointer left, gconstpointer right)
{
    const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;
    int order = span_compare(span_start(embedding_locate(a->at)), span_start(embedding_locate(b->at)));
    order = order ? order : strcmp(a->rule->name, b->rule->name);
    return order ? order : strcmp(a->message, b->message);
}

static void sort_and_fold(GPtrArray *findings)
{
    g_ptr_array_sort(findings, compare_findings);
    for (unsigned i = findings->len; i-- > 1;)
        if (compare_findings(&findings->pdata[i - 1], &findings->pdata[i]) == 0)
            g_ptr_array_remove_index(findings, i);
}

/* What is fixed is told by the first round. What remains is told by the last, so that a second run says the same. */
static void gather_findings(struct migration *migration, const struct round *first, const struct round *last)
{
    migration->suppressed = arena_list(migration->project->arena);
    FOR_EACH (struct finding *, finding, first->findings)
        if (!finding->is_quiet && (finding->edits->len || finding->is_about_change))
            g_ptr_array_add(migration->findings, finding);
    FOR_EACH (struct finding *, finding, last->findings)
        if (!finding->is_quiet && !finding->is_about_change)
            g_ptr_array_add(migration->findings, first == last ? finding : as_before(migration, finding));
    FOR_EACH (struct finding *, finding, last->suppressed)
        g_ptr_array_add(migration->suppressed, first == last ? finding : as_before(migration, finding));
    sort_and_fold(migration->findings);
    sort_and_fold(migration->suppressed);
}

static void count_sites(struct migration *migration, const struct round *last)
{
    unsigned before = 0;
    FOR_EACH (const struct site *, site, migration->project->sites) {
        before += !site->is_view;
        migration->sites_guarded += !site->is_guarded && plan_group_of(migration->plan, site)->form == FORM_GUARDED;
    }
    FOR_EACH (const struct site *, site, last->project->sites) {
        const struct group *group = plan_group_of(last->plan, site);
        bool is_suppressed = group->is_suppressed;
        FOR_EACH (const struct finding *, finding, last->suppressed)
            is_suppressed |= g_str_has_prefix(finding->rule->name, "kept-") && span_equal(finding->at, site->at);
        *(is_suppressed ? &migration->sites_suppressed : &migration->sites_kept) += !site->is_view;
    }
    migration->sites_migrated = before - MIN(before, migration->sites_kept + migration->sites_suppressed);

    unsigned foreign = 0;
    FOR_EACH (const struct finding *, finding, last->findings)
        foreign += strcmp(finding->rule->name, "kept-language") == 0;
    migration->sites_kept += foreign;
    migration->sites_suppressed += scan_foreign_sites(last->project)->len - foreign;
}

void take_account(struct migration *migration, const struct round *first, const struct round *last)
{
    count_sites(migration, last);
    migration->unproven_accesses = count_unproven_accesses(last->project);
    gather_findings(migration, first, last);
}
