/* Many projects build their OpenCL code only under a macro such as USE_OPENCL, which their build system defines.
 * A macro is taken for such a switch when it guards an OpenCL header or a sub-buffer, no file defines it, and no
 * OpenCL code depends on its being off. Defining it then hides no OpenCL call and shows more of them. */
#include "model/condition.h"
#include "scan/inventory.h"

#include <string.h>

enum opencl_sign { SIGN_NONE, SIGN_CALL, SIGN_DECISIVE };

struct switch_survey {
    GPtrArray *guards;  /* interned names, as they were met */
    GHashTable *vetoed; /* interned names */
};

static bool starts_with(const struct token *token, const char *prefix)
{
    return g_str_has_prefix(token->span.source->bytes + token->span.begin, prefix);
}

static enum opencl_sign sign_of(const struct token *token)
{
    if (directive_starts(token, DIRECTIVE_INCLUDE)) {
        const char *name = directive_of(token)->name;
        return name && (g_str_has_prefix(name, "CL/") || g_str_has_prefix(name, "OpenCL/")) ? SIGN_DECISIVE : SIGN_NONE;
    }
    if (token->kind != TOKEN_WORD || !(starts_with(token, "c") || starts_with(token, "s")))
        return SIGN_NONE;
    if (token_is_any(token, "clCreateSubBuffer createSubBuffer clmCreateView clmCreateSubBuffer"))
        return SIGN_DECISIVE;
    bool is_call = starts_with(token, "clEnqueue") || starts_with(token, "clSet") || starts_with(token, "clCreate") ||
                   token_is(token, "setArg");
    return is_call ? SIGN_CALL : SIGN_NONE;
}

/* For each branch of a source, by its index, the strongest sign in it or below it. */
static enum opencl_sign *signs_of(struct source *source)
{
    enum opencl_sign *signs = ARENA_ARRAY(source->arena, enum opencl_sign, source_branches(source)->len + 1);
    FOR_EACH_TOKEN (token, source) {
        enum opencl_sign sign = sign_of(token);
        for (const struct branch *branch = sign ? branch_around(token->span) : NULL;
             branch && signs[branch->index] < sign; branch = branch->parent)
            signs[branch->index] = sign;
    }
    return signs;
}

/* Takes a condition for names joined by && and ||, with `defined` and `!`. A name in a comparison is no switch. */
static void read_condition(struct switch_survey *survey, const struct branch *branch, bool is_taken,
                           enum opencl_sign sign)
{
    bool is_negated = token_is_any(token_next(branch->directive->hash), "ifndef elifndef");
    struct span condition = branch->directive->operands;
    FOR_EACH_TOKEN_IN (token, condition) {
        is_negated |= token_is(token, "!");
        if (token->kind != TOKEN_WORD || token_is(token, "defined"))
            continue;
        bool is_compared = token->span.end < condition.end && !token_is_any(token_next(token), ") && ||");
        if (is_compared || (sign && (is_negated || !is_taken)))
            g_hash_table_add(survey->vetoed, (char *)token_name(token));
        else if (sign == SIGN_DECISIVE)
            list_add_once(survey->guards, token_name(token));
        is_negated = false;
    }
}

/* These let an editor or a documentation tool see code that the build switches on itself. */
static enum verdict state_in_a_build(const char *name, const void *context)
{
    static const char *const editors[] = {"__INTELLISENSE__",
                                          "__CDT_PARSER__",
                                          "__JETBRAINS_IDE__",
                                          "__CLION_IDE__",
                                          "__CLION_IDE_",
                                          "__RESHARPER__",
                                          "Q_CREATOR_RUN",
                                          "IN_IDE_PARSER",
                                          "DOXYGEN",
                                          "__DOXYGEN__",
                                          "DOXYGEN_SHOULD_SKIP_THIS",
                                          "__clang_analyzer__",
                                          NULL};
    (void)context;
    return g_strv_contains(editors, name) ? VERDICT_NO : VERDICT_UNKNOWN;
}

static bool may_be_taken(const struct branch *branch, const struct fixed_macros *fixed)
{
    for (; branch; branch = branch->parent) {
        if (!branch->is_guard && surely_not(condition_holds(branch, fixed)))
            return false;
        for (const struct branch *earlier = branch->earlier; earlier; earlier = earlier->earlier)
            if (surely(condition_holds(earlier, fixed)))
                return false;
    }
    return true;
}

static void survey_source(struct switch_survey *survey, struct source *source)
{
    const enum opencl_sign *signs = signs_of(source);
    FOR_EACH (const struct branch *, branch, source_branches(source)) {
        read_condition(survey, branch, true, signs[branch->index]);
        for (const struct branch *earlier = branch->earlier; earlier && signs[branch->index];
             earlier = earlier->earlier)
            read_condition(survey, earlier, false, signs[branch->index]);
    }
}

static bool is_defined(const struct project *project, const char *name)
{
    FOR_EACH (struct source *, source, project->sources)
        FOR_EACH (const struct macro *, macro,
                  file_kind(source->path) == FILE_KERNEL ? NULL : source_macros_named(source, name))
            if (may_be_taken(macro->directive->within, &(struct fixed_macros){state_in_a_build, NULL}))
                return true;
    return false;
}

/* The last -D or -U of a name among some flags, or NULL. */
static const char *flag_for(const GPtrArray *flags, const char *name)
{
    const char *last = NULL;
    FOR_EACH (const char *, flag, flags)
        if ((flag[1] == 'D' || flag[1] == 'U') && strcspn(flag + 2, "=") == strlen(name) &&
            g_str_has_prefix(flag + 2, name))
            last = flag;
    return last;
}

/* The compiler and the OpenCL headers define these, or the user has spoken. */
static bool is_not_ours(const struct settings *settings, const char *name)
{
    return flag_for(settings->host_flags, name) || name[0] == '_' || g_str_has_prefix(name, "CL_") ||
           g_str_has_prefix(name, "cl_") || strstr(name, "WIN32") || strstr(name, "APPLE") ||
           state_in_a_build(name, NULL) == VERDICT_NO;
}

GPtrArray *guess_switches(struct project *project)
{
    struct inventory *inventory = project->inventory;
    if (inventory->guessed_flags)
        return inventory->guessed_flags;
    struct switch_survey survey = {arena_list(project->arena), arena_table(project->arena)};
    FOR_EACH (struct source *, source, project->sources)
        if (file_kind(source->path) != FILE_KERNEL && source_branches(source)->len)
            survey_source(&survey, source);
    inventory->guessed_flags = arena_list(inventory->arena);
    FOR_EACH (const char *, name, survey.guards) {
        if (g_hash_table_contains(survey.vetoed, name) || is_not_ours(project->settings, name) ||
            is_defined(project, name))
            continue;
        g_ptr_array_add(inventory->guessed_flags, arena_printf(inventory->arena, "-D%s", name));
        project_explain(project, "%s is taken as defined, because it switches OpenCL code on; -U%s says otherwise",
                        name, name);
    }
    return inventory->guessed_flags;
}

static enum verdict state_under(const char *name, const void *command)
{
    const char *flag = flag_for(((const struct compile_command *)command)->flags, name);
    return flag && flag[1] == 'D' && !g_str_has_suffix(flag, "=0") ? VERDICT_YES : VERDICT_NO;
}

/* A header or a site counts for more than any number of other calls. */
static uint64_t active_opencl(struct source *source, const enum opencl_sign *signs,
                              const struct compile_command *command)
{
    uint64_t weight = 0;
    FOR_EACH (const struct branch *, branch, source_branches(source))
        if (signs[branch->index] && may_be_taken(branch, &(struct fixed_macros){state_under, command}))
            weight += signs[branch->index] == SIGN_DECISIVE ? UINT32_MAX : 1;
    return weight;
}

const struct compile_command *fullest_command(struct source *source, const struct compile_command *first)
{
    if (!first || !first->next)
        return first;
    const enum opencl_sign *signs = signs_of(source);
    const struct compile_command *best = first;
    for (const struct compile_command *other = first->next; other; other = other->next)
        if (active_opencl(source, signs, other) > active_opencl(source, signs, best))
            best = other;
    return best;
}
