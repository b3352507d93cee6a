/* Turns requests into jobs for the pool, and its answers into units. */
#include "frontend/frontend.h"

#include "frontend/image.h"
#include "frontend/pool.h"

struct lookup {
    struct project *project;
    const struct job *job;
};

static struct source *find_source(void *context, const char *path)
{
    const struct lookup *lookup = context;
    FOR_EACH (struct source *, text, lookup->job->texts)
        if (text->path == path)
            return text;
    return overlay_read(lookup->project->overlay, path);
}

static struct job *job_for(struct project *project, const struct parse_request *request)
{
    struct job *job = ARENA_NEW(project->arena, struct job);
    *job = (struct job){.root = project->settings->root,
                        .language = request->language,
                        .flags = request->flags,
                        .source = request->source,
                        .texts = arena_list(project->arena)};
    g_ptr_array_add(job->texts, request->source);
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    g_hash_table_add(paths, (char *)request->source->path);
    const GPtrArray *others[] = {request->extras, overlay_changes(project->overlay)};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        FOR_EACH (struct source *, text, others[i])
            if (g_hash_table_add(paths, (char *)text->path))
                g_ptr_array_add(job->texts, text);
    return job;
}

static struct unit *unit_from(struct project *project, const struct task *task)
{
    const struct job *job = task->job;
    struct unit *unit = unit_new(project->arena, job->source, job->language);
    if (!task->answer || !image_read(project->arena, task->answer, unit, find_source, &(struct lookup){project, job})) {
        unit = unit_new(project->arena, job->source, job->language);
        unit->failure = task->failure ? task->failure : "it changed while it was being read";
    }
    unit->flags = job->flags;
    return unit;
}

GPtrArray *frontend_parse(struct project *project, const GPtrArray *requests)
{
    GPtrArray *tasks = arena_list(project->arena), *units = arena_list(project->arena);
    FOR_EACH (struct parse_request *, request, requests) {
        struct task *task = ARENA_NEW(project->arena, struct task);
        task->job = job_for(project, request);
        g_ptr_array_add(tasks, task);
    }
    pool_run(tasks, project->settings->jobs);
    FOR_EACH (struct task *, task, tasks) {
        g_ptr_array_add(units, unit_from(project, task));
        g_clear_pointer(&task->answer, g_bytes_unref);
    }
    return units;
}

const char *frontend_failure(void)
{
    return pool_failure();
}

void frontend_finish(void)
{
    pool_stop();
}
