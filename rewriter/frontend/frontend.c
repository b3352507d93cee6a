/* Turns requests into jobs, takes what it can from the cache, and gives the rest to the pool. */
#include "frontend/frontend.h"

#include "frontend/cache.h"
#include "frontend/image.h"
#include "frontend/limits.h"
#include "frontend/pool.h"
#include "frontend/progress.h"
#include "model/file_name.h"

#include <stdio.h>
#include <string.h>

struct frontend {
    const struct settings *settings;
    struct cache *cache;
    struct pool *pool;
    struct progress progress;
    bool has_mishap;
};

/* One call of frontend_parse. */
struct batch {
    struct project *project;
    const struct task *task; /* whose unit is being read */
    GHashTable *holders;     /* folder -> the spare functions that some unit there holds, by span */
    struct arena *scratch;
};

static void frontend_close(void *object)
{
    struct frontend *frontend = object;
    pool_stop(frontend->pool);
    cache_close(frontend->cache);
}

struct frontend *frontend_open(struct arena *arena, const struct settings *settings)
{
    struct frontend *frontend = ARENA_NEW(arena, struct frontend);
    *frontend = (struct frontend){.settings = settings,
                                  .cache = cache_open(arena, settings->use_cache, pool_program()),
                                  .pool = pool_new(arena, settings),
                                  .progress = progress_start(settings)};
    return arena_adopt(arena, frontend, frontend_close);
}

static struct task *task_for(struct batch *batch, const struct parse_request *request, GHashTable *changes)
{
    struct task *task = ARENA_NEW(batch->scratch, struct task);
    task->job = (struct job){.root = batch->project->settings->root,
                             .folder = "",
                             .language = request->language,
                             .flags = request->flags,
                             .source = request->source,
                             .extras = request->extras,
                             .changes = changes};
    struct cache *cache = batch->project->frontend->cache;
    task->failure = cache_failure(cache, &task->job);
    task->image = task->failure ? NULL : cache_find(cache, &task->job, batch->project->overlay);
    return task;
}

/* Each answer is kept as it comes, so that a run that is stopped loses none. */
static void take_answer(struct project *project, struct task *task)
{
    struct cache *cache = project->frontend->cache;
    project_note(project->settings, "parsed %s", task->job.source->name);
    g_autoptr(GBytes) entry = g_steal_pointer(&task->entry);
    if (entry)
        task->image = cache_keep(cache, &task->job, project->overlay, entry);
    else
        cache_keep_failure(cache, &task->job, task->failure);
}

static void run_tasks(struct project *project, const GPtrArray *tasks)
{
    struct frontend *frontend = project->frontend;
    unsigned done = 0, total = 0;
    FOR_EACH (struct task *, task, tasks) {
        if (task->image || task->failure)
            continue;
        if (task->job.language == LANGUAGE_CXX)
            task->job.folder = cache_prelude_folder(frontend->cache);
        pool_add(frontend->pool, task);
        total++;
    }
    for (struct task *task; (task = pool_next(frontend->pool));) {
        /* libclang aborts when it cannot write a precompiled header. */
        if (task->has_aborted && task->job.folder[0]) {
            *task = (struct task){.job = task->job};
            task->job.folder = "";
            frontend->has_mishap = true;
            pool_add(frontend->pool, task);
            continue;
        }
        take_answer(project, task);
        progress_update(&frontend->progress, "parsing", ++done, total, task->job.source->name);
    }
    progress_clear(&frontend->progress);
}

static struct source *find_source(void *context, const char *path)
{
    const struct batch *batch = context;
    struct source *text = job_text(&batch->task->job, path);
    return text ? text : overlay_read(batch->project->overlay, path);
}

static bool defines_main(const struct unit *unit)
{
    FOR_EACH (const struct node *, root, unit->roots)
        if (function_is_main(root))
            return true;
    return false;
}

/* Gives whether it is new. The table gets a copy, as the nodes that are being read will move. */
static bool hold_span(struct arena *arena, GHashTable *held, struct span span)
{
    return !g_hash_table_contains(held, &span) &&
           g_hash_table_add(held, memcpy(ARENA_NEW(arena, struct span), &span, sizeof span));
}

/* An unused function of a header does nothing, but its text needs edits, and in a library it is an export. So one
 * program and one other unit of each folder hold it. */
static void choose_spares(void *context, const struct unit *unit, const GArray *spares, GHashTable *needed)
{
    struct batch *batch = context;
    const char *group =
        arena_printf(batch->scratch, "%d%s", defines_main(unit), path_folder(batch->scratch, unit->source->path));
    GHashTable *held = g_hash_table_lookup(batch->holders, group);
    if (!held)
        g_hash_table_insert(batch->holders, (char *)group, held = span_table(batch->scratch));
    FOR_EACH (const struct node *, root, unit->roots)
        hold_span(batch->scratch, held, root->expansion);
    for (unsigned i = 0; i < spares->len; i++)
        if (hold_span(batch->scratch, held, g_array_index(spares, struct span, i)))
            g_hash_table_add(needed, &g_array_index(spares, struct span, i));
}

static struct unit *empty_unit(struct project *project, struct arena *arena, const struct job *job, const char *failure)
{
    struct unit *unit = unit_new(arena, job->source, job->language);
    unit->flags = job->flags;
    unit->failure = failure;
    project->frontend->has_mishap |= failure != NULL;
    return unit;
}

static struct unit *unit_from(struct batch *batch, struct task *task, const struct parse_request *request)
{
    struct project *project = batch->project;
    struct arena *arena = request->arena ? request->arena : project->arena;
    g_autoptr(GBytes) image = g_steal_pointer(&task->image);
    if (task->failure)
        return empty_unit(project, arena, &task->job, task->failure);
    batch->task = task;
    struct unit *unit = empty_unit(project, arena, &task->job, NULL);
    if (image && image_read(arena, image, unit, (struct image_reader){find_source, choose_spares, batch}))
        return unit;
    return empty_unit(project, arena, &task->job, "it or one of its headers changed while it was being read");
}

GPtrArray *frontend_parse(struct project *project, const GPtrArray *requests)
{
    struct arena *scratch = arena_new();
    struct batch batch = {project, NULL, arena_text_table(scratch), scratch};
    GHashTable *changes = arena_text_table(scratch);
    FOR_EACH (struct source *, changed, overlay_changes(project->overlay))
        g_hash_table_insert(changes, (char *)changed->path, changed);
    GPtrArray *tasks = arena_list(scratch), *units = arena_list(project->arena);
    FOR_EACH (struct parse_request *, request, requests)
        g_ptr_array_add(tasks, task_for(&batch, request, changes));
    run_tasks(project, tasks);
    for (unsigned i = 0; i < tasks->len; i++)
        g_ptr_array_add(units, unit_from(&batch, tasks->pdata[i], requests->pdata[i]));
    arena_free(scratch);
    return units;
}

const char *frontend_failure(const struct frontend *frontend)
{
    return pool_failure(frontend->pool);
}

struct cache *frontend_cache(const struct frontend *frontend)
{
    return frontend->cache;
}

bool frontend_is_repeatable(const struct frontend *frontend)
{
    return !frontend->has_mishap;
}
