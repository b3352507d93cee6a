/* Turns requests into jobs, takes what it can from the cache, and gives the rest to the pool. */
#include "frontend/frontend.h"

#include "frontend/cache.h"
#include "frontend/entry.h"
#include "frontend/image.h"
#include "frontend/pool.h"

#include <stdio.h>

struct lookup {
    struct project *project;
    const struct job *job;
};

static struct source *find_source(void *context, const char *path)
{
    const struct lookup *lookup = context;
    struct source *text = job_text(lookup->job, path);
    return text ? text : overlay_read(lookup->project->overlay, path);
}

static struct job *job_for(struct project *project, const struct parse_request *request, GHashTable *changes)
{
    struct job *job = ARENA_NEW(project->arena, struct job);
    *job = (struct job){.root = project->settings->root,
                        .folder = "",
                        .language = request->language,
                        .flags = request->flags,
                        .source = request->source,
                        .extras = request->extras,
                        .changes = changes};
    return job;
}

static struct unit *unit_from(struct project *project, const struct job *job, GBytes *image)
{
    struct unit *unit = unit_new(project->arena, job->source, job->language);
    unit->flags = job->flags;
    return image && image_read(project->arena, image, unit, find_source, &(struct lookup){project, job}) ? unit : NULL;
}

static struct unit *failed_unit(struct project *project, const struct job *job, const char *failure)
{
    struct unit *unit = unit_new(project->arena, job->source, job->language);
    unit->flags = job->flags;
    unit->failure = failure;
    return unit;
}

static struct unit *known_unit(struct project *project, const struct job *job)
{
    const char *failure = cache_failure(job);
    if (failure)
        return failed_unit(project, job, failure);
    g_autoptr(GBytes) image = cache_find(job, project->overlay);
    return unit_from(project, job, image);
}

static struct unit *parsed_unit(struct project *project, const struct task *task)
{
    if (project->settings->verbose)
        fprintf(stderr, "clmigrate: parsed %s\n", task->job->source->name);
    if (task->failure) {
        cache_keep_failure(task->job, task->failure);
        return failed_unit(project, task->job, task->failure);
    }
    g_autoptr(GBytes) entry = task->entry;
    g_autoptr(GBytes) image = entry_open(entry, &(struct dependencies){0});
    struct unit *unit = unit_from(project, task->job, image);
    if (!unit)
        return failed_unit(project, task->job, "it or one of its headers changed while it was being read");
    cache_keep(task->job, entry);
    return unit;
}

GPtrArray *frontend_parse(struct project *project, const GPtrArray *requests)
{
    cache_open(project->settings->use_cache, pool_program());
    GHashTable *changes = arena_text_table(project->arena);
    FOR_EACH (struct source *, changed, overlay_changes(project->overlay))
        g_hash_table_insert(changes, (char *)changed->path, changed);

    GPtrArray *units = arena_list(project->arena), *tasks = arena_list(project->arena);
    FOR_EACH (struct parse_request *, request, requests) {
        struct task *task = ARENA_NEW(project->arena, struct task);
        task->job = job_for(project, request, changes);
        struct unit *unit = known_unit(project, task->job);
        g_ptr_array_add(units, unit);
        if (!unit && request->language == LANGUAGE_CXX)
            task->job->folder = cache_folder();
        if (!unit)
            g_ptr_array_add(tasks, task);
    }
    pool_run(tasks, project->settings);
    for (unsigned i = 0, next = 0; i < units->len; i++)
        if (!units->pdata[i])
            units->pdata[i] = parsed_unit(project, tasks->pdata[next++]);
    return units;
}

const char *frontend_failure(void)
{
    return pool_failure();
}

void frontend_finish(void)
{
    pool_stop();
    cache_close();
}
