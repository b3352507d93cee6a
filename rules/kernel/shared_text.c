/* A kernel that CUDA's compiler or the host's reads too takes its offsets through macros that only OpenCL's expands.
 * Unlike an #if, these also work inside a macro's definition, and leave one copy of the parameter list. */
#include "kernel/abi.h"
#include "kernels/signatures.h"

#include <string.h>

static const char MACROS[] = "/* Kernels take offsets in OpenCL only. Other compilers see the text without them. */\n"
                             "#ifdef __OPENCL_VERSION__\n"
                             "#define " SHARED_EITHER "(opencl, other) opencl\n"
                             "#define " SHARED_ALSO "(item) , item\n"
                             "#define " SHARED_ONLY "(code) code\n"
                             "#else\n"
                             "#define " SHARED_EITHER "(opencl, other) other\n"
                             "#define " SHARED_ALSO "(item)\n"
                             "#define " SHARED_ONLY "(code)\n"
                             "#endif\n\n";

bool parameter_is_shared(const struct kernel_parameter *parameter)
{
    FOR_EACH (const struct kernel_parameter *, tied, parameter->tied)
        if (tied->kernel->is_shared)
            return true;
    return false;
}

/* Before the first token and the comment that touches it, but after a licence at the top, and inside a guard. */
static struct span top_of(struct source *source)
{
    size_t count;
    const struct token *tokens = source_tokens(source, &count), *first = token_from(source, 0);
    const struct branch *guard = source_branches(source)->len ? source_branches(source)->pdata[0] : NULL;
    const struct token *past_guard =
        guard && guard->is_guard ? token_from(source, directive_of(token_from(source, guard->code.begin))->span.end)
                                 : NULL;
    if (past_guard)
        return span_start(past_guard->span);
    while (first > tokens && span_position(first->span).line <= span_position(span_finish(first[-1].span)).line + 1)
        first--;
    return span_start((first == tokens ? token_from(source, 0) : first)->span);
}

/* Several files may have them, since a macro may be defined twice in the same way. */
void define_sharing_macros(struct finding *finding, struct source *source)
{
    struct span top = top_of(source);
    FOR_EACH (const struct edit *, edit, finding->edits)
        if (edit->text == MACROS && span_equal(edit->span, top))
            return;
    if (!source_macros_named(source, SHARED_EITHER))
        edit_before(finding, top, MACROS)->rank = (int)source->size + 1;
}
