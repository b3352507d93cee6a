/* The pipeline: the facts of one state of the files, then rounds of edits, then the account of them. */
#include "driver/stages.h"
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "kernels/kernels.h"
#include "scan/scan.h"

#include <string.h>

enum { LINK_DEPTH = 4 };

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

struct project *analyse_files(struct run *run, struct arena *arena, struct overlay *overlay)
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
        project_forget(project);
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

struct project *analyse_tree(struct arena *arena, const struct settings *settings, struct inventory *inventory,
                             struct frontend *frontend)
{
    struct run run = {arena, settings, inventory, frontend, arena_list(arena)};
    struct project *project = analyse_files(&run, arena, overlay_new(arena));
    return frontend_failure(frontend) ? NULL : project;
}

struct migration *migrate(struct arena *arena, const struct settings *settings, struct inventory *inventory,
                          struct frontend *frontend)
{
    struct run run = {arena, settings, inventory, frontend, arena_list(arena)};
    struct migration *migration = ARENA_NEW(arena, struct migration);
    migration->project = analyse_files(&run, arena, overlay_new(arena));
    if (frontend_failure(frontend))
        return NULL;
    struct round *first = new_round(migration->project);
    migration->plan = first->plan;
    take_account(migration, first, run_rounds(&run, first, migration));
    return frontend_failure(frontend) ? NULL : migration;
}
