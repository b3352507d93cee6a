#include "kernels/branches.h"

#include <string.h>

struct assumptions {
    bool has_any_version; /* a test of the device's or the language's version may come out either way */
    bool goes_by_names;   /* a project's own macro with CUDA in its name is not defined */
};

static enum verdict opencl_state(const char *name, const void *context)
{
    const struct assumptions *assumed = context;
    if (strcmp(name, "__OPENCL_VERSION__") == 0 || strcmp(name, "__OPENCL_C_VERSION__") == 0)
        return assumed->has_any_version ? VERDICT_UNKNOWN : VERDICT_YES;
    bool is_foreign = g_str_has_prefix(name, "__CUDA") || g_str_has_prefix(name, "__HIP") ||
                      g_str_has_prefix(name, "__METAL") || strcmp(name, "__cplusplus") == 0 ||
                      strcmp(name, "__NVCC__") == 0 || (assumed->goes_by_names && strstr(name, "CUDA"));
    return is_foreign ? VERDICT_NO : VERDICT_UNKNOWN;
}

const struct fixed_macros OPENCL_MACROS = {opencl_state, &(const struct assumptions){false, true}};
static const struct fixed_macros COMPILERS_MACROS = {opencl_state, &(const struct assumptions){false, false}};

GPtrArray *opencl_switches(struct arena *arena, const GPtrArray *branches)
{
    GPtrArray *switches = NULL;
    for (int goes_by_names = 1; goes_by_names >= 0 && !switches; goes_by_names--)
        switches = joint_switches(arena, branches,
                                  &(struct fixed_macros){opencl_state, &(struct assumptions){true, goes_by_names}});
    return switches;
}

/* Such code is OpenCL's whatever its condition is called: PLATFORM_CUDA may mean NVIDIA's driver. */
static bool spells_opencl(const struct branch *branch)
{
    FOR_EACH_TOKEN_IN (token, branch->code)
        if (!token->in_directive && (token_is_any(token, "__kernel __global") ||
                                     (token_is(token, "kernel") && token_is(token_next(token), "void"))))
            return true;
    return false;
}

static bool is_ruled_out(const struct branch *branch, const struct fixed_macros *fixed, bool *ends_choice)
{
    struct answer holds = condition_holds(branch, fixed);
    bool comes_late = *ends_choice;
    *ends_choice |= surely(holds);
    return comes_late || surely_not(holds);
}

struct outlook {
    bool is_never_taken;
    bool ends_choice, seems_to_end_choice; /* it or a branch before it always holds; the same, going by names */
};

static const struct outlook *outlooks_of(struct project *project, struct source *source)
{
    void **memo = project_memo(project, (struct memo_key){.question = &OPENCL_MACROS, .first = source});
    if (*memo)
        return *memo;
    struct outlook *outlooks = *memo = ARENA_ARRAY(project->arena, struct outlook, source_branches(source)->len);
    FOR_EACH (const struct branch *, branch, source_branches(source)) {
        struct outlook *outlook = &outlooks[branch->index];
        *outlook = branch->earlier ? outlooks[branch->earlier->index] : *outlook;
        bool is_out = is_ruled_out(branch, &COMPILERS_MACROS, &outlook->ends_choice);
        bool seems_out = is_ruled_out(branch, &OPENCL_MACROS, &outlook->seems_to_end_choice);
        outlook->is_never_taken = is_out || (seems_out && !spells_opencl(branch)) ||
                                  (branch->parent && outlooks[branch->parent->index].is_never_taken) ||
                                  directive_starts(token_from(source, branch->code.begin), DIRECTIVE_ERROR);
    }
    return outlooks;
}

bool branch_is_never_taken(struct project *project, const struct branch *branch)
{
    return branch && outlooks_of(project, branch->code.source)[branch->index].is_never_taken;
}
