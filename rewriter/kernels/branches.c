#include "kernels/branches.h"

#include <string.h>

static enum verdict opencl_state(const char *name, const void *context)
{
    if (strcmp(name, "__OPENCL_VERSION__") == 0 || strcmp(name, "__OPENCL_C_VERSION__") == 0)
        return context ? VERDICT_UNKNOWN : VERDICT_YES;
    bool is_foreign = strstr(name, "CUDA") || g_str_has_prefix(name, "__HIP") || g_str_has_prefix(name, "__METAL") ||
                      strcmp(name, "__cplusplus") == 0 || strcmp(name, "__NVCC__") == 0;
    return is_foreign ? VERDICT_NO : VERDICT_UNKNOWN;
}

const struct fixed_macros OPENCL_MACROS = {opencl_state, NULL};
const struct fixed_macros OPENCL_MACROS_OF_ANY_VERSION = {opencl_state, &OPENCL_MACROS};

struct outlook {
    bool is_never_taken;
    bool ends_choice; /* it or a branch before it always holds */
};

static const struct outlook *outlooks_of(struct project *project, struct source *source)
{
    void **memo = project_memo(project, (struct memo_key){.question = &OPENCL_MACROS, .first = source});
    if (*memo)
        return *memo;
    struct outlook *outlooks = *memo = ARENA_ARRAY(project->arena, struct outlook, source_branches(source)->len);
    FOR_EACH (const struct branch *, branch, source_branches(source)) {
        struct answer holds = condition_holds(branch, &OPENCL_MACROS);
        bool comes_late = branch->earlier && outlooks[branch->earlier->index].ends_choice;
        outlooks[branch->index].ends_choice = comes_late || surely(holds);
        outlooks[branch->index].is_never_taken =
            comes_late || surely_not(holds) || (branch->parent && outlooks[branch->parent->index].is_never_taken) ||
            directive_starts(token_from(source, branch->code.begin), DIRECTIVE_ERROR);
    }
    return outlooks;
}

bool branch_is_never_taken(struct project *project, const struct branch *branch)
{
    return branch && outlooks_of(project, branch->code.source)[branch->index].is_never_taken;
}
