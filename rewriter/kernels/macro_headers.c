/* Headers that a build puts before a kernel's file, which does not include them. They show in the macros that declare
 * its kernels. They must be parsed where they stand, because their macros may need edits. */
#include "kernels/branches.h"
#include "kernels/survey.h"
#include "scan/scan.h"
#include "scan/search.h"

#include <string.h>

enum { DEEPEST_CHAIN = 4 }; /* of headers whose macros use those of another */

static const char TYPE_DEFINITION[] = "(?:\\}|\\btypedef\\b[^;{}]*)\\s*";

/* What it includes for a driver is found by the parser. */
static bool includes_nothing(struct project *project, struct source *source)
{
    FOR_EACH (const struct directive *, inclusion, source_inclusions(source))
        if (!branch_is_never_taken(project, inclusion->within))
            return false;
    return true;
}

static bool is_header(const char *path)
{
    return file_kind(path) == FILE_HEADER || file_kind(path) == FILE_CXX_HEADER || g_str_has_suffix(path, ".cuh");
}

static GPtrArray *header_paths(const struct kernel_survey *survey)
{
    GPtrArray *paths = arena_list(survey->arena);
    FOR_EACH (char *, path, inventory_paths(survey->project->inventory))
        if (is_header(path))
            g_ptr_array_add(paths, path);
    return paths;
}

static bool is_capitals(const struct token *word)
{
    const char *at = word->span.source->bytes + word->span.begin;
    return word->kind == TOKEN_WORD && strspn(at, G_CSET_A_2_Z G_CSET_DIGITS "_") >= word->span.end - word->span.begin;
}

/* In a kernel's file only a call outside all functions can declare a kernel. In a header any may be part of one. */
static void add_undefined_calls(const struct kernel_survey *survey, struct source *source, bool is_anywhere,
                                GPtrArray *names)
{
    struct nesting nesting = {0};
    FOR_EACH_TOKEN (token, source) {
        nesting_step(&nesting, token);
        if (is_capitals(token) && token_is(token_next(token), "(") && !macros_named(survey->macros, token) &&
            (is_anywhere || (nesting.brackets == 0 && !token->in_directive)))
            list_add_once(names, token_name(token));
    }
}

void find_macro_headers(struct kernel_survey *survey, const GPtrArray *files, GHashTable *known)
{
    struct project *project = survey->project;
    for (unsigned depth = 0; depth < settings_budget(project->settings, DEEPEST_CHAIN) && files->len; depth++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        FOR_EACH (struct source *, file, files)
            if (includes_nothing(project, file))
                add_undefined_calls(survey, file, depth > 0, names);
        const GPtrArray *searches = search_for_names(survey->arena, names, "#[ \\t]*define[ \\t]+", "\\(");
        GPtrArray *found = arena_list(survey->arena);
        FOR_EACH (struct source *, header, scan_sift(project, header_paths(survey), searches, NULL))
            if (survey_add_source(survey, known, header))
                g_ptr_array_add(found, header);
        files = found;
    }
}

static bool is_for_devices(struct project *project, struct source *header)
{
    return includes_nothing(project, header) || word_from(header, 0, "__kernel") ||
           word_from(header, 0, "__OPENCL_VERSION__");
}

static void add_home_of(struct kernel_survey *survey, struct candidate *file, const struct token *word,
                        GHashTable *seen)
{
    const struct macro *macro = macro_nearest(survey->macros, word);
    struct source *home = macro ? macro->whole.source : NULL;
    if (!macro || !g_hash_table_add(seen, (void *)macro->name) || !is_header(home->path) ||
        !is_for_devices(survey->project, home))
        return;
    if (home != file->home)
        list_add_once(file->preludes, home);
    FOR_EACH (const struct macro *, definition, source_macros_named(home, macro->name))
        FOR_EACH_TOKEN_IN (token, definition->body)
            if (token_is(token_next(token), "(") &&
                !branch_is_never_taken(survey->project, definition->directive->within))
                add_home_of(survey, file, token, seen);
}

void put_macro_headers_first(struct kernel_survey *survey, struct candidate *file)
{
    if (file->literal || !file->may_hold_kernels || !includes_nothing(survey->project, file->home))
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct signature *, signature, file->signatures)
        if (!token_is_any(signature->keyword, "__kernel kernel") &&
            !source_macros_named(file->home, token_name(signature->keyword)))
            add_home_of(survey, file, signature->keyword, seen);
    FOR_EACH_TOKEN (token, file->text.source)
        if (!token->in_directive && is_stamping_macro(survey->macros, token) &&
            !source_macros_named(file->home, token_name(token)))
            add_home_of(survey, file, token, seen);
    file->follows_headers = file->preludes->len > 0;
}

/* A host's own version of such a header defines the vector types too. */
static bool defines_built_in_type(struct source *header)
{
    FOR_EACH_TOKEN (token, header)
        if (is_type_keyword(token) && token_is_any(token_previous(token), "struct } )") &&
            token_is_any(token_next(token), "{ ;"))
            return true;
    return false;
}

struct source *find_type_header(struct kernel_survey *survey, const char *name)
{
    void **memo = project_memo(survey->project, (struct memo_key){.question = TYPE_DEFINITION, .first = name});
    if (!*memo) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        g_ptr_array_add(names, (char *)name);
        *memo = scan_sift(survey->project, header_paths(survey),
                          search_for_names(survey->arena, names, TYPE_DEFINITION, "\\s*;"), NULL);
    }
    FOR_EACH (struct source *, header, *memo)
        if (includes_nothing(survey->project, header) && !defines_built_in_type(header))
            return header;
    return NULL;
}
