/* Finds the kernels whose text another compiler reads too: CUDA's, HIP's or the host's. */
#include "kernels/catalog.h"
#include "kernels/outline.h"
#include "model/condition.h"
#include "model/file_name.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

static const char INCLUDES_FILE[] = "^[ \\t]*#[ \\t]*include[ \\t]*[<\"][^>\"\\r\\n]*?";

static bool is_kernel_text(const struct kernel_survey *survey, const struct source *source)
{
    FOR_EACH (const struct candidate *, candidate, survey->candidates)
        if (!candidate->literal && candidate->home == source && candidate->may_hold_kernels)
            return file_kind(source->path) != FILE_DIALECT;
    return false;
}

static void add_included(struct kernel_survey *survey, struct source *source)
{
    FOR_EACH (const struct directive *, inclusion, source_inclusions(source)) {
        const char *path = scan_find_include(survey->project, source->path, inclusion->name);
        if (!path || file_kind(path) == FILE_C ||
            !g_hash_table_add(survey->shared_files, (void *)g_intern_string(path)))
            continue;
        struct source *included = overlay_read(survey->project->overlay, path);
        if (included)
            add_included(survey, included);
    }
}

/* The paths of the files that C, C++ and CUDA files include, in any branch, whether those are rewritten or not. */
static void find_shared_files(struct kernel_survey *survey)
{
    struct project *project = survey->project;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    survey->shared_files = arena_table(survey->arena);
    FOR_EACH (const struct candidate *, candidate, survey->candidates)
        if (!candidate->literal)
            g_ptr_array_add(names, (char *)path_base_name(candidate->home->path));
    FOR_EACH (const struct outside_file *, file, inventory_outside(project->inventory))
        if (file_kind(file->path) != FILE_OTHER && file_kind(file->path) != FILE_KERNEL)
            g_ptr_array_add(outside, (char *)file->path);
    const GPtrArray *searches = search_for_names(survey->arena, outside->len ? names : outside, INCLUDES_FILE, "[>\"]");
    FOR_EACH (struct source *, source, scan_sift(project, outside, searches, NULL))
        add_included(survey, source);
    FOR_EACH (struct source *, source, survey->sources) {
        enum file_kind kind = file_kind(source->path);
        if ((kind == FILE_C || kind == FILE_CXX || kind == FILE_DIALECT) && !is_kernel_text(survey, source))
            add_included(survey, source);
    }
}

static enum verdict state_elsewhere(const char *name, const void *context)
{
    (void)context;
    return g_str_has_prefix(name, "__OPENCL_") ? VERDICT_NO : VERDICT_UNKNOWN;
}

static bool is_for_opencl_only(struct arena *arena, struct span at)
{
    const struct branch *branch = branch_around(at);
    return branch && !branch_switches(arena, branch, &(struct fixed_macros){state_elsewhere, NULL});
}

static bool is_read_elsewhere(struct kernel_survey *survey, struct source *source)
{
    const struct source *file = embedding_locate((struct span){source, 0, 0}).source;
    bool is_whole_file = !source->embedding || !list_has(survey->hosts, file);
    if (is_whole_file &&
        (file_kind(file->path) == FILE_DIALECT || g_hash_table_contains(survey->shared_files, file->path)))
        return true;
    return word_from(source, 0, "__global__") || source_macros_named(source, "__kernel") ||
           source_macros_named(source, "__global");
}

static bool serves_other_compiler(struct kernel_survey *survey, struct source *source)
{
    void **memo = project_memo(survey->project, (struct memo_key){.question = INCLUDES_FILE, .first = source});
    if (!*memo)
        *memo = is_read_elsewhere(survey, source) ? (void *)source : survey;
    return *memo == source;
}

static bool has_cuda_meaning(const struct macros *macros, const struct token *word)
{
    FOR_EACH (const struct macro *, macro, macros_named(macros, word))
        if (span_has_word(macro->body, "__global__"))
            return true;
    return false;
}

bool definition_is_shared(struct kernel_survey *survey, const struct node *function, const struct outline *outline)
{
    if (!survey->shared_files)
        find_shared_files(survey);
    struct span whole = function->expansion, list = outline ? outline->open->span : whole;
    if (is_for_opencl_only(survey->arena, list))
        return false;
    if (serves_other_compiler(survey, whole.source) || serves_other_compiler(survey, list.source))
        return true;
    FOR_EACH (const struct macro_use *, use,
              function->place == PLACE_FILE && outline && !outline->open->in_directive ? NULL
                                                                                       : function->unit->macro_uses)
        if (use->definition.source && span_contains(whole, use->invocation) &&
            serves_other_compiler(survey, use->definition.source))
            return true;
    const struct directive *definition = directive_holding(list);
    struct span head = span_join(span_start(definition ? definition->span : whole), list);
    FOR_EACH_TOKEN_IN (token, head)
        if (has_cuda_meaning(survey->macros, token))
            return true;
    return false;
}

bool signature_is_shared(struct kernel_survey *survey, const struct signature *signature)
{
    if (!survey->shared_files)
        find_shared_files(survey);
    struct span at = signature->keyword->span;
    return !is_for_opencl_only(survey->arena, at) &&
           (serves_other_compiler(survey, at.source) || has_cuda_meaning(survey->macros, signature->keyword));
}
