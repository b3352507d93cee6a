/* A file that cannot be read or parsed is still part of the program. All that is known of it is its words, so a kernel
 * is at risk if the file sets arguments and either names that kernel or takes its kernels from elsewhere. */
#include "proofs/gate/damage.h"

#include "edit/embedding.h"
#include "proofs/gate/stops.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

#define CONFLICT_OPENING "<<<<<<<"

static void add_fault(struct arena *arena, GPtrArray *faults, struct span at, const char *cause)
{
    FOR_EACH (const struct input_fault *, fault, faults)
        if (fault->at.source == at.source)
            return;
    struct input_fault *fault = ARENA_NEW(arena, struct input_fault);
    *fault = (struct input_fault){at, cause};
    g_ptr_array_add(faults, fault);
}

const GPtrArray *unusable_texts(struct project *project)
{
    GPtrArray *faults = arena_list(project->arena);
    list_merge(faults, project->faults);
    FOR_EACH (const struct unit *, unit, project->hosts) {
        const char *failure = unit->failure;
        FOR_EACH (const struct unit *, build, unit->builds)
            failure = failure || !build->base ? failure : build->failure;
        if (failure)
            add_fault(project->arena, faults, (struct span){unit->source, 0, 0}, failure);
    }
    return faults;
}

static const char *line_starting(const struct source *source, const char *from, const char *marker)
{
    const char *end = source->bytes + source->size;
    for (; from && (from = memmem(from, end - from, marker, strlen(marker))); from += strlen(marker))
        if ((from == source->bytes + source_start(source) || from[-1] == '\n') && strchr(" \r\n", from[strlen(marker)]))
            return from;
    return NULL;
}

const GPtrArray *conflicted_files(struct project *project)
{
    void **memo = project_memo(project, (struct memo_key){.question = CONFLICT_OPENING});
    if (*memo)
        return *memo;
    *memo = arena_list(project->arena);
    FOR_EACH (struct source *, source, project->sources) {
        const char *opening = line_starting(source, source->bytes, CONFLICT_OPENING);
        if (!line_starting(source, line_starting(source, opening, "======="), ">>>>>>>"))
            continue;
        struct span at = {source, opening - source->bytes, opening - source->bytes + strlen(CONFLICT_OPENING)};
        add_fault(project->arena, *memo, at, "it has an unresolved merge conflict");
    }
    return *memo;
}

/* One struct obstacle for each. */
static const GPtrArray *damaged_files(struct project *project)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION});
    if (*memo)
        return *memo;
    *memo = arena_list(project->arena);
    g_autoptr(GPtrArray) faults = g_ptr_array_new();
    list_merge(faults, unusable_texts(project));
    list_merge(faults, conflicted_files(project));
    FOR_EACH (const struct input_fault *, fault, faults)
        if (fault->at.source && !fault->at.source->embedding && file_kind(fault->at.source->path) != FILE_OTHER)
            g_ptr_array_add(*memo,
                            obstacle_new(project->arena, "kept-input", fault->at, "repair that file and run again",
                                         "%s cannot be used: %s", fault->at.source->name, fault->cause));
    return *memo;
}

static bool lies_in(struct span span, const char *path)
{
    return span.source && embedding_locate(span).source->path == path;
}

static bool has_part_in(const struct group *group, const char *path)
{
    bool has_part = false;
    FOR_EACH (const struct site *, site, group->sites)
        has_part |= lies_in(site->at, path);
    FOR_EACH (const struct use *, use, group->uses)
        has_part |= lies_in(use->call->expansion, path);
    FOR_EACH (const struct binding *, binding, group->bindings)
        has_part |= lies_in(binding->call->expansion, path);
    return has_part;
}

struct obstacle *damage_to_group(struct project *project, const struct group *group)
{
    FOR_EACH (struct obstacle *, obstacle, group->is_migrated ? NULL : damaged_files(project))
        if (has_part_in(group, obstacle->at.source->path))
            return obstacle;
    return NULL;
}

static struct answer file_holds(struct project *project, const struct obstacle *file, const char *pattern)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) searches = g_ptr_array_new();
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    g_ptr_array_add(paths, (void *)file->at.source->path);
    g_ptr_array_add(searches, search_new(project->arena, pattern));
    bool is_found = scan_sift(project, paths, searches, unread)->len > 0;
    return unread->len ? answer_unknown(file->at, file->reason) : answer_of(is_found);
}

void stop_for_damage(struct stops *stops)
{
    struct project *project = stops->project;
    FOR_EACH (struct obstacle *, file, damaged_files(project)) {
        const char *path = file->at.source->path;
        bool sets =
            file_kind(path) != FILE_KERNEL && possibly(file_holds(project, file, "SetKernelArg|setArg|KernelFunctor"));
        bool creates = sets && surely(file_holds(project, file, "CreateKernel\\b|\\bKernel\\s*\\w*\\s*\\("));
        FOR_EACH (const struct kernel *, kernel, project->kernels) {
            g_autofree char *name = g_regex_escape_string(kernel->name, -1);
            if (lies_in(kernel->at, path) || (sets && (!creates || surely(file_holds(project, file, name)))))
                stop_kernel(stops, kernel, file);
        }
    }
}
