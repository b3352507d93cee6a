/* A round plans, edits and analyses its result. One fix can call for another, as a new twin does for a longer support
 * header, so rounds follow each other until one has nothing to do. */
#include "driver/stages.h"
#include "proofs/view/program_files.h"

#include <string.h>

enum { ROUND_LIMIT = 4 };

struct round *new_round(struct project *project)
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
        round->result = analyse_files(run, arena, overlay);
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

/* The errors about views and offsets whose repair was tried and failed. */
static GPtrArray *failed_repairs(struct round *round)
{
    GPtrArray *failed = arena_list(round->project->arena);
    FOR_EACH (struct finding *, finding, round->findings)
        if (finding->level == LEVEL_ERROR &&
            (finding->group || finding->program || finding->binding || finding->offset) && why_declined(round, finding))
            g_ptr_array_add(failed, finding);
    return failed;
}

static bool is_built_with(struct project *project, const struct group *group, const struct source *file)
{
    bool is_host = false;
    FOR_EACH (const struct program *, program, project->programs) {
        const bool has_file = list_has(program_files(project, program), file);
        if (has_file && list_has(group->programs, program))
            return true;
        is_host |= has_file;
    }
    return !is_host;
}

/* A later round takes the first one's work for a migration that is in use, and so only reports what it cannot repair.
 */
static bool refuse_unfinished(struct round *first, struct round *last, const GPtrArray *changes)
{
    const GPtrArray *failed = failed_repairs(last);
    if (failed->len <= failed_repairs(first)->len)
        return false;
    const struct finding *error = failed->pdata[failed->len - 1];
    const struct obstacle obstacle = {
        .rule = "kept-unverified",
        .at = place_before(first->project, changes, error->at),
        .reason = arena_printf(first->project->arena, "the rewritten code would need a repair that cannot be made: %s",
                               error->message)};
    FOR_EACH (const struct finding *, finding, first->findings)
        if (finding->group && !finding->group->is_migrated && finding->edits->len &&
            is_built_with(first->project, finding->group, obstacle.at.source))
            refuse_finding(first, finding, obstacle);
    return plan_revise(first->plan);
}

struct round *run_rounds(struct run *run, struct round *first, struct migration *migration)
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
        if (round->result)
            refuse_restless(first, round);
        else if (!refuse_unfinished(first, round, migration->changes))
            return round;
    }
}
