/* What the project's build files say that a source goes into. They are searched and never run, so a library is taken
 * to hold more than it does. */
#include "model/file_name.h"
#include "model/path.h"
#include "scan/database.h"
#include "scan/inventory.h"
#include "scan/search.h"

#include <string.h>

static const char BUILD_FILE[] =
    "(?i)/(?:CMakeLists\\.txt|(?:gnu)?makefile[^/]*|meson\\.build|(?-i:BUILD)(?:\\.bazel|\\.gn)?|SCons(?:truct|cript)|"
    "setup\\.py|wscript|Android\\.bp|(?:premake\\d|xmake)\\.lua|[^/]*\\.(?:mk|mak|vcx?proj|pro|gyp))$";

/* These may make a library, but are no sign that the project's builds are all seen. */
static const char SCRIPT[] = "(?i)\\.(?:cmake|sh|bat|cmd)$";

/* Groups: the variable of a CMake `if` directly around the command, and the arguments of `add_library`. */
static const char LIBRARY[] =
    "\\A(?:\\xff\\xfe|\\xfe\\xff)|" /* in UTF-16 it may say anything */
    "^[ \\t]*#.*(*SKIP)(*FAIL)|"
    "(?i:(?:\\bif\\s*\\(\\s*(\\w+)\\s*\\)\\s*)?\\badd_library\\s*\\(([^()]*+)\\))|"
    "(?i:\\b(?!find_|check_)\\w*(?:library(?:_shared|_static)?|add_module|add_plugin)\\s*[({])|"
    "\\b(?:shared_module|both_libraries|\\w*Extension|shlib|stlib)\\s*\\(|"
    "(?<![\\w-])(?:--?shared|-dynamiclib|/LD|/DLL)(?![\\w-])|\\$[({]AR[)}]|\\bar\\s+-?[a-zD]*[rq][a-zD]*\\s|"
    "_(?:LT)?LIBRARIES\\s*\\+?=.*\\.l?a\\b|\\bBUILD_(?:SHARED|STATIC)_LIBRARY\\b|>(?:Dynamic|Static)Library<|"
    "ConfigurationType=\"[24]\"|\\bTEMPLATE\\s*=\\s*lib\\b|[\"'](?:(?:Shared|Static)Lib|(?:shared|static)_library)[\"']"
    "|"
    "\\bset_kind\\s*\\(\\s*\"(?:shared|static)";

/* The sources may lie anywhere: a wildcard leaves the file's folder, or make searches for them. */
static const char FAR_SOURCES[] =
    "(?:\\.\\.|(?<!CURRENT_SOURCE_DIR|CURRENT_LIST_DIR)[})])/[^\\s*]*\\*\\.c|^[ \\t]*(?:VPATH|vpath)\\b";

/* A CMake function is given them by the build that includes its file. */
static const char GIVEN_SOURCES[] = "\\b(?:ARG[NV]|PARSE_ARGV)\\b";

/* It holds the files that its text names, and all below its folder unless that is NULL. */
struct built_library {
    struct span text;
    const char *folder;
};

struct build_survey {
    GPtrArray *folders; /* of the build files */
    GPtrArray *libraries;
};

static struct span group_of(struct source *file, const struct search *search, unsigned group)
{
    size_t begin = search_begin(search, group), end = search_end(search, group);
    return begin < end ? (struct span){file, begin, end} : (struct span){0};
}

static bool has_match(struct arena *arena, struct span text, const char *pattern)
{
    return search_finds(search_new(arena, pattern),
                        &(GString){(char *)text.source->bytes + text.begin, text.end - text.begin, 0});
}

/* A variable that is set once, outside the cache, cannot be changed without editing the file. */
static bool is_switched_off(struct arena *arena, struct span variable)
{
    struct span before = {variable.source, 0, variable.begin};
    const char *name = span_text(variable), *setting = arena_printf(arena, "(?i:set|option)\\s*\\(\\s*%s\\b", name);
    return has_match(arena, before, arena_printf(arena, "^%s\\s+(?i:OFF|FALSE|NO|0)\\s*\\)", setting)) &&
           !has_match(arena, before, arena_printf(arena, "(?s)%s.*%s", setting, setting));
}

static struct built_library unlisted_library(struct project *project, const GPtrArray *builds, struct source *file)
{
    const struct span text = {file, 0, file->size};
    const char *folder = project->settings->root;
    if (has_match(project->arena, text, FAR_SOURCES))
        return (struct built_library){text, folder};
    const char *own = path_folder(project->arena, file->path);
    const bool is_included = g_str_has_suffix(file->path, ".mk") && !g_str_has_suffix(file->path, "/Android.mk");
    if (!is_included && !has_match(project->arena, text, GIVEN_SOURCES))
        return (struct built_library){text, own};
    FOR_EACH (const char *, build, builds)
        if (path_is_within(build, file->path) && path_is_within(folder, build) &&
            !(is_included && g_str_equal(build, own)))
            folder = build;
    return (struct built_library){text, folder};
}

static void add_libraries(struct project *project, struct search *search, struct source *file,
                          struct build_survey *survey)
{
    struct arena *arena = project->arena;
    const GString text = {(char *)file->bytes, file->size, 0};
    for (size_t next = 0; search_next(search, &text, &next);) {
        struct span condition = group_of(file, search, 1), arguments = group_of(file, search, 2);
        if ((condition.source && is_switched_off(arena, condition)) ||
            (arguments.source && has_match(arena, arguments, "\\b(?:IMPORTED|ALIAS)\\b")))
            continue;
        bool is_listed = arguments.source && has_match(arena, arguments, "\\A[^$]*\\.(?:c|cc|cpp|cxx)\\b[^$]*\\z") &&
                         !strcasestr(file->bytes, "target_sources");
        struct built_library *library = ARENA_NEW(arena, struct built_library);
        *library =
            is_listed ? (struct built_library){arguments, NULL} : unlisted_library(project, survey->folders, file);
        g_ptr_array_add(survey->libraries, library);
        if (!is_listed)
            return;
    }
}

static const struct build_survey *survey_builds(struct project *project)
{
    struct arena *arena = project->arena;
    void **slot = project_memo(project, (struct memo_key){.question = LIBRARY});
    if (*slot)
        return *slot;
    struct build_survey *survey = ARENA_NEW(arena, struct build_survey);
    *survey = (struct build_survey){arena_list(arena), arena_list(arena)};
    struct search *build_file = search_new(arena, BUILD_FILE), *script = search_new(arena, SCRIPT);
    g_autoptr(GPtrArray) paths = g_ptr_array_new(), searches = g_ptr_array_new();
    FOR_EACH (char *, path, inventory_paths(project->inventory)) {
        const GString text = {path, strlen(path), 0};
        bool is_build_file = search_finds(build_file, &text);
        if (is_build_file)
            g_ptr_array_add(survey->folders, (char *)path_folder(arena, path));
        if (is_build_file || search_finds(script, &text))
            g_ptr_array_add(paths, path);
    }
    g_ptr_array_add(searches, search_new(arena, LIBRARY));
    FOR_EACH (struct source *, file, scan_sift(project, paths, searches, NULL))
        add_libraries(project, searches->pdata[0], file, survey);
    return *slot = survey;
}

static bool names_file(struct span text, const char *name)
{
    const char *begin = text.source->bytes + text.begin, *end = text.source->bytes + text.end;
    for (const char *at = begin; (at = memmem(at, end - at, name, strlen(name))); at++)
        if ((at == begin || (!g_ascii_isalnum(at[-1]) && at[-1] != '_')) && !g_ascii_isalnum(at[strlen(name)]))
            return true;
    return false;
}

static enum verdict judge_path(struct project *project, const char *path)
{
    const struct build_survey *survey = survey_builds(project);
    for (const struct compile_command *command = database_command(project->inventory->database, path); command;
         command = command->next)
        if (command->is_for_library)
            return VERDICT_YES;
    FOR_EACH (const struct built_library *, library, survey->libraries)
        if ((library->folder && path_is_within(library->folder, path)) ||
            names_file(library->text, path_base_name(path)))
            return VERDICT_YES;
    FOR_EACH (const char *, folder, survey->folders)
        if (path_is_within(folder, path))
            return VERDICT_NO;
    return VERDICT_UNKNOWN;
}

enum verdict scan_builds_as_library(struct project *project, const char *path)
{
    void **slot = project_memo(project, (struct memo_key){BUILD_FILE, path, NULL, 0});
    *slot = *slot ? *slot : GINT_TO_POINTER(1 + judge_path(project, path));
    return GPOINTER_TO_INT(*slot) - 1;
}
