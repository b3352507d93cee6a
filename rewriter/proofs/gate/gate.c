#include "edit/embedding.h"
#include "model/ignore.h"
#include "proofs/gate/stops.h"

#include <string.h>

typedef void stop_finder(struct stops *stops);

static stop_finder *const OTHER_HOSTS[] = {stop_for_other_hosts, NULL};
static stop_finder *const THE_REST[] = {stop_for_damage,
                                        stop_for_unparsed_hosts,
                                        stop_for_lending,
                                        stop_for_reflection,
                                        stop_for_probing,
                                        stop_for_encoded_copies,
                                        NULL};

void stop_kernel(struct stops *stops, const struct kernel *kernel, struct obstacle *obstacle)
{
    const struct source *file = embedding_locate(obstacle->at).source;
    if (file && ignore_covers(stops->project->settings->vouched, file->path, false))
        return;
    GPtrArray *obstacles = table_list(stops->arena, stops->by_kernel, kernel);
    FOR_EACH (const struct obstacle *, other, obstacles)
        if (other->at.source == obstacle->at.source && strcmp(other->rule, obstacle->rule) == 0)
            return;
    g_ptr_array_add(obstacles, obstacle);
}

GPtrArray *kernel_files(struct arena *arena, const struct kernel *kernel)
{
    GPtrArray *files = arena_list(arena);
    list_add_once(files, embedding_locate((struct span){kernel->text->source, 0, 0}).source);
    if (kernel->at.source)
        list_add_once(files, embedding_locate(kernel->at).source);
    FOR_EACH (const struct kernel_text *, copy, kernel->text->copies)
        list_add_once(files, embedding_locate((struct span){copy->source, 0, 0}).source);
    return files;
}

static struct stops *stops_new(struct project *project, struct stops *without_twins)
{
    struct stops *stops = ARENA_NEW(project->arena, struct stops);
    *stops = (struct stops){project, project->arena, arena_table(project->arena), without_twins};
    return stops;
}

static const struct stops *search_with(struct project *project, stop_finder *const *finders)
{
    void **memo = project_memo(project, (struct memo_key){.question = finders});
    if (!*memo)
        for (*memo = stops_new(project, stops_new(project, NULL)); *finders; finders++)
            (*finders)(*memo);
    return *memo;
}

static const GPtrArray *found_by(struct project *project, stop_finder *const *finders, const struct kernel *kernel)
{
    return table_list(project->arena, search_with(project, finders)->by_kernel, kernel);
}

const char *gate_need_of_twin(struct project *project, const struct binding *binding)
{
    if (binding->may_be_binary)
        return "the kernel may come from a stored binary that has no offset";
    FOR_EACH (const struct kernel *, kernel, binding->kernels) {
        const GPtrArray *found = g_hash_table_lookup(search_with(project, THE_REST)->without_twins->by_kernel, kernel);
        if (found)
            return ((const struct obstacle *)found->pdata[0])->reason;
        if (kernel->text->may_be_replaced)
            return "the program may build the kernel from another text, which has no offset";
    }
    return NULL;
}

const GPtrArray *gate_other_hosts(struct project *project, const struct kernel *kernel)
{
    return found_by(project, OTHER_HOSTS, kernel);
}

bool offset_is_forced(const struct settings *settings, const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct kernel_parameter *, tied, settings->forced_offsets->len ? parameter->tied : NULL)
        FOR_EACH (const struct parameter_setting *, setting, settings->forced_offsets)
            if (parameter_setting_names(setting, tied->kernel->name, tied->name))
                return true;
    return false;
}

const GPtrArray *gate_obstacles(struct project *project, const struct kernel_parameter *parameter)
{
    void **memo = project_memo(project, (struct memo_key){.question = THE_REST, .first = parameter});
    if (*memo)
        return *memo;
    GPtrArray *obstacles = *memo = arena_list(project->arena);
    list_merge(obstacles, found_by(project, THE_REST, parameter->kernel));
    if (!offset_is_forced(project->settings, parameter))
        list_merge(obstacles, gate_other_hosts(project, parameter->kernel));
    add_own_obstacles(project, parameter, obstacles);
    return obstacles;
}
