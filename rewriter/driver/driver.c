/* The pipeline. A round plans, edits and analyses its result. One fix can call for another, as a new twin does for a
 * longer support header, so rounds follow each other until one has nothing to do. */
#include "driver/stages.h"
#include "edit/embedding.h"
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "kernels/kernels.h"
#include "proofs/alignment/alignment.h"
#include "scan/scan.h"

#include <string.h>

enum { ROUND_LIMIT = 4, LINK_DEPTH = 4 };

/* What one run's analyses share. */
struct run {
    struct arena *arena;
    const struct settings *settings;
    struct inventory *inventory;
    struct frontend *frontend;
    GPtrArray *loose_ends; /* names of functions */
};

static int compare_units(gconstpointer a, gconstpointer b)
{
    return strcmp((*(struct unit *const *)a)->source->path, (*(struct unit *const *)b)->source->path);
}

/* A handle may pass through files that never name OpenCL. They are parsed once the flow has led to them. */
static bool add_hosts(struct project *project, const GPtrArray *names)
{
    GPtrArray *requests = names->len ? scan_definers(project, names) : NULL;
    if (!requests || requests->len == 0)
        return false;
    g_ptr_array_extend(project->hosts, frontend_parse(project, requests), NULL, NULL);
    g_ptr_array_sort(project->hosts, compare_units);
    return true;
}

static struct project *analyse(struct run *run, struct arena *arena, struct overlay *overlay)
{
    struct project *project = ARENA_NEW(arena, struct project);
    *project = (struct project){.arena = arena,
                                .settings = run->settings,
                                .overlay = overlay,
                                .inventory = run->inventory,
                                .frontend = run->frontend,
                                .faults = arena_list(arena)};
    scan_sources(project);
    project->hosts = frontend_parse(project, scan_hosts(project));
    add_hosts(project, run->loose_ends);
    unsigned faults = project->faults->len, depth = 0;
    do {
        g_ptr_array_set_size(project->faults, (int)faults);
        project->memory = project->controls = NULL;
        parse_other_builds(project);
        link_hosts(project);
        find_kernels(project);
        analyse_flow(project);
        list_merge(run->loose_ends, flow_loose_ends(project));
    } while (++depth < LINK_DEPTH && add_hosts(project, run->loose_ends));
    find_bindings(project);
    find_sites(project);
    return project;
}

static struct round *new_round(struct project *project)
{
    struct round *round = ARENA_NEW(project->arena, struct round);
    *round =
        (struct round){.project = project, .plan = plan_groups(project), .declined = arena_text_table(project->arena)};
    return round;
}

static bool must_replan(struct round *round)
{
    return plan_revise(round->plan) || round->has_failed;
}

static void settle(struct run *run, struct round *round)
{
    for (;;) {
        run_rules(round);
        if (must_replan(round))
            continue;
        splice_findings(round);
        if (must_replan(round))
            continue;
        round->result = NULL;
        if (round->changes->len == 0)
            return;
        struct arena *arena = arena_within(run->arena);
        struct overlay *overlay = overlay_over(arena, round->project->overlay);
        FOR_EACH (const struct file_change *, change, round->changes)
            overlay_put(overlay, change->after->path, change->after->bytes, change->after->size);
        round->result = analyse(run, arena, overlay);
        check_result(round);
        if (!must_replan(round))
            return;
        arena_clear(arena);
    }
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    return strcmp((*(struct file_change *const *)a)->before->path, (*(struct file_change *const *)b)->before->path);
}

static void add_changes(struct migration *migration, const struct round *round)
{
    FOR_EACH (struct file_change *, change, round->changes) {
        struct file_change *earlier = change_of(migration->changes, change->before->path);
        struct file_change *whole = earlier ? changes_compose(round->project->arena, earlier, change) : change;
        g_ptr_array_remove(migration->changes, earlier);
        if (whole->before->size != whole->after->size ||
            memcmp(whole->before->bytes, whole->after->bytes, whole->after->size) != 0)
            g_ptr_array_add(migration->changes, whole);
    }
    g_ptr_array_sort(migration->changes, compare_changes);
}

/* Blames what the first round did to the files that will not settle, or else all that it did. */
static void refuse_restless(struct round *first, const struct round *last)
{
    struct obstacle obstacle = {.rule = "kept-unverified",
                                .reason = "the rewritten code would ask to be rewritten again",
                                .advice = "please report this"};
    for (int any_file = 0; any_file < 2 && !first->has_failed && !plan_is_refused(first->plan); any_file++) {
        FOR_EACH (const struct file_change *, change, first->changes) {
            FOR_EACH (const struct edit *, edit,
                      any_file || change_of(last->changes, change->before->path) ? change->edits : NULL) {
                obstacle.at = edit->span;
                if (edit->finding)
                    refuse_finding(first, edit->finding, obstacle);
            }
        }
    }
    plan_revise(first->plan);
}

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
static void add_late_fixes(struct migration *migration, const struct round *round)
{
    FOR_EACH (struct finding *, finding, round->findings)
        if (finding->edits->len && !finding->is_quiet && !finding->program)
            g_ptr_array_add(migration->findings, as_before(migration, finding));
}

static struct round *run_rounds(struct run *run, struct round *first, struct migration *migration)
{
    for (;;) {
        struct round *round = first;
        migration->changes = arena_list(run->arena);
        migration->findings = arena_list(run->arena);
        settle(run, round);
        for (unsigned count = 1; round->result && count < ROUND_LIMIT; count++) {
            add_changes(migration, round);
            settle(run, round = new_round(round->result));
            add_late_fixes(migration, round);
        }
        if (!round->result)
            return round;
        refuse_restless(first, round);
    }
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
}

static struct run start_run(struct arena *arena, const struct settings *settings, struct inventory *inventory,
                            struct frontend *frontend)
{
    return (struct run){arena, settings, inventory, frontend, arena_list(arena)};
}

struct project *analyse_tree(struct arena *arena, const struct settings *settings, struct inventory *inventory,
                             struct frontend *frontend)
{
    struct run run = start_run(arena, settings, inventory, frontend);
    struct project *project = analyse(&run, arena, overlay_new(arena));
    return frontend_failure(frontend) ? NULL : project;
}

struct migration *migrate(struct arena *arena, const struct settings *settings, struct inventory *inventory,
                          struct frontend *frontend)
{
    struct run run = start_run(arena, settings, inventory, frontend);
    struct migration *migration = ARENA_NEW(arena, struct migration);
    migration->project = analyse(&run, arena, overlay_new(arena));
    if (frontend_failure(frontend))
        return NULL;
    struct round *first = new_round(migration->project);
    migration->plan = first->plan;
    const struct round *last = run_rounds(&run, first, migration);

    count_sites(migration, last);
    migration->unproven_accesses = count_unproven_accesses(last->project);
    gather_findings(migration, first, last);
    return frontend_failure(frontend) ? NULL : migration;
}
