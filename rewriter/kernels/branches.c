#include "kernels/branches.h"

#include "kernels/macros.h"

#include <string.h>

GPtrArray *source_branches(struct source *source)
{
    GPtrArray *branches = arena_list(source->arena);
    struct branch *open = NULL;
    FOR_EACH_TOKEN (token, source) {
        if (!token->starts_directive)
            continue;
        bool opens = directive_opens_conditional(token);
        bool follows = open && (directive_is(token, "elif") || directive_is(token, "else"));
        struct branch *ended = follows || directive_is(token, "endif") ? open : NULL;
        if (ended) {
            ended->code.end = token->span.begin;
            open = ended->parent;
        }
        if (!opens && !follows)
            continue;
        struct branch *branch = ARENA_NEW(source->arena, struct branch);
        *branch = (struct branch){token, {source, directive_span(token).end, source->size}, ended, open};
        g_ptr_array_add(branches, open = branch);
    }
    return branches;
}

const struct branch *branch_around(const GPtrArray *branches, struct span span)
{
    const struct branch *innermost = NULL;
    FOR_EACH (const struct branch *, branch, branches)
        if (span_contains(branch->code, span))
            innermost = branch;
    return innermost;
}

bool is_foreign_macro(const char *name)
{
    return strstr(name, "CUDA") || g_str_has_prefix(name, "__HIP") || g_str_has_prefix(name, "__METAL") ||
           strcmp(name, "__cplusplus") == 0 || strcmp(name, "__NVCC__") == 0;
}

/* Whether the condition holds for every OpenCL compiler (`holds`) or for none. Only lone names and numbers tell. */
static bool is_settled(const struct branch *branch, bool holds)
{
    const struct token *subject = NULL;
    bool is_negated = false;
    struct span line = directive_span(branch->directive);
    line.begin = token_next(branch->directive)->span.end;
    FOR_EACH_TOKEN_IN (token, line) {
        if (token_is(token, "!"))
            is_negated = !is_negated;
        else if (token_is_any(token, "defined ( )"))
            continue;
        else if (subject)
            return false;
        else
            subject = token;
    }
    if (!subject)
        return false;
    bool is_false = token_is(subject, "0") || is_foreign_macro(token_name(subject));
    bool is_true = token_is_any(subject, "1 __OPENCL_VERSION__ __OPENCL_C_VERSION__");
    return (is_negated != directive_is(branch->directive, "ifndef")) != holds ? is_true : is_false;
}

bool branch_is_never_taken(const struct branch *branch)
{
    for (; branch; branch = branch->parent) {
        if (is_settled(branch, false) || directive_is(token_from(branch->code.source, branch->code.begin), "error"))
            return true;
        for (const struct branch *earlier = branch->earlier; earlier; earlier = earlier->earlier)
            if (is_settled(earlier, true))
                return true;
    }
    return false;
}
