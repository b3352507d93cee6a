/* A kernel that CUDA's compiler or the host's reads too takes its offsets through macros that only OpenCL's expands.
 * Unlike an #if, these also work inside a macro's definition, and leave one copy of the parameter list. */
#include "kernel/abi.h"
#include "kernels/signatures.h"
#include "scan/scan.h"
#include "scan/search.h"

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

static bool is_defined_elsewhere(struct project *project, const struct source *home, const char *name)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (char *, path, inventory_paths(project->inventory))
        if (file_kind(path) != FILE_OTHER && strcmp(path, home->path) != 0)
            g_ptr_array_add(paths, path);
    FOR_EACH (const struct outside_file *, file, inventory_outside(project->inventory))
        if (file_kind(file->path) != FILE_OTHER)
            g_ptr_array_add(paths, (char *)file->path);
    g_ptr_array_add(names, (char *)name);
    return scan_sift(project, paths, search_for_names(project->arena, names, "define[ \\t]+", ""), NULL)->len > 0;
}

static bool is_only_home(struct project *project, struct source *header, const char *name)
{
    bool serves_cuda = false;
    FOR_EACH (const struct macro *, macro, header->embedding ? NULL : source_macros_named(header, name))
        serves_cuda |= span_has_word(macro->body, "__global__");
    void **memo = serves_cuda ? project_memo(project, (struct memo_key){MACROS, header, name, 0}) : NULL;
    if (memo && !*memo)
        *memo = is_defined_elsewhere(project, header, name) ? (void *)project : header;
    return memo && *memo == header;
}

struct source *sharing_header(struct project *project, const struct outline *outline)
{
    for (const struct token *word = token_previous(outline->open);
         outline->unit && word && word->in_directive == outline->open->in_directive && !token_is_any(word, "; } #");
         word = token_previous(word))
        FOR_EACH (struct source *, header, word->kind == TOKEN_WORD ? outline->unit->sources : NULL)
            if (is_only_home(project, header, token_name(word)))
                return header;
    return NULL;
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
