#include "kernels/sharing_header.h"

#include "model/directive.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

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
    static const char question;
    bool serves_cuda = false;
    FOR_EACH (const struct macro *, macro, header->embedding ? NULL : source_macros_named(header, name))
        serves_cuda |= span_has_word(macro->body, "__global__");
    void **memo = serves_cuda ? project_memo(project, (struct memo_key){&question, header, name, 0}) : NULL;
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
