/* The project is the folder of the nearest .clmigrate.yaml, else the git work tree, else just the paths given.
 * A folder that git ignores, such as a scratch copy under build/, is no part of the work tree around it. */
#include "cli/root.h"

#include "cli/configuration.h"
#include "facts/suppression/baseline.h"
#include "model/path.h"
#include "scan/git.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char *common_folder(struct arena *arena, const GPtrArray *paths)
{
    const char *folder = paths->pdata[0];
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        folder = path_folder(arena, folder);
    FOR_EACH (const char *, path, paths)
        while (!path_is_within(folder, path))
            folder = path_folder(arena, folder);
    return folder;
}

static bool is_configured(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CONFIGURATION_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The nearest such folder, looking no higher than `top`; or NULL. */
static const char *nearest_folder(struct arena *arena, const char *folder, bool (*suits)(const char *), const char *top)
{
    for (; !suits(folder); folder = path_folder(arena, folder))
        if (strcmp(folder, top) == 0 || strcmp(folder, "/") == 0)
            return NULL;
    return folder;
}

/* Where the search for a configuration ends: the top of the work tree, or of the ignored part of it. */
static const char *search_limit(struct arena *arena, const char *repository, const char *folder)
{
    const char *limit = repository ? repository : "/";
    for (; repository && git_ignores(repository, folder); folder = path_folder(arena, folder))
        limit = folder;
    return limit;
}

/* git gives its hooks the index that is being committed, and pre-commit names itself. Both start at the top. */
static bool runs_as_hook(struct arena *arena, const char *repository)
{
    return (g_getenv("GIT_INDEX_FILE") || g_getenv("PRE_COMMIT")) &&
           strcmp(path_resolve(arena, NULL, "."), repository) == 0;
}

static const char *ask_git(struct arena *arena, struct settings *settings)
{
    const char *complaint = NULL;
    settings->git_files = git_list(arena, settings->repository, &complaint);
    if (!settings->git_files)
        return error_message(arena, "git cannot list the files of %s: %s", settings->repository, complaint);
    settings->tracked = arena_text_table(arena);
    FOR_EACH (const struct git_file *, file, settings->git_files)
        if (file->state == GIT_TRACKED || file->state == GIT_SKIPPED)
            g_hash_table_add(settings->tracked, (char *)file->path);
    settings->is_tracked_only = runs_as_hook(arena, settings->repository);
    return NULL;
}

/* Gives the folder of the project's configuration, or NULL. Returns a fault, or NULL. */
static const char *find_root(struct arena *arena, struct settings *settings, const char **configured)
{
    const char *folder = common_folder(arena, settings->paths);
    settings->repository = nearest_folder(arena, folder, git_is_top, "/");
    const char *limit = search_limit(arena, settings->repository, folder);
    bool is_in_work_tree = g_strcmp0(limit, settings->repository) == 0;
    *configured = nearest_folder(arena, folder, is_configured, limit);
    const char *marked = *configured ? *configured : is_in_work_tree ? limit : NULL;
    settings->reads_whole_root = marked != NULL;
    settings->root = marked ? marked : folder;
    return is_in_work_tree ? ask_git(arena, settings) : NULL;
}

/* Reading a pipe or a device might never end. */
static const char *read_file(struct options *options, const char *path, const char **text, size_t *size)
{
    struct arena *arena = options->arena;
    char *bytes = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &bytes, size, NULL)) {
        *text = arena_adopt(arena, bytes, g_free);
        g_string_append_printf(options->wording, "%s %zu ", path, *size);
        g_string_append_len(options->wording, bytes, (gssize)*size);
        return NULL;
    }
    const char *cause = access(path, R_OK) == 0 ? "it is not a file" : strerror(errno);
    return error_message(arena, "cannot read %s: %s", path_shown(arena, path), cause);
}

/* A misspelt name would be passed over in silence, with everything that it excludes. */
static const char *check_for_misnamed(struct arena *arena, const char *root, bool is_second)
{
    static const char *const names[] = {".clmigrate.yml",      "clmigrate.yaml",  "clmigrate.yml",
                                        ".clmigrate.yaml.txt", ".clmigrate.toml", ".clmigrate.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *path = path_resolve(arena, root, names[i]);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return error_message(
                arena,
                is_second ? "%s is not read; merge it into " CONFIGURATION_NAME ", or give one of them with --config"
                          : "rename %s to " CONFIGURATION_NAME ", or give it with --config; it is read as YAML",
                path_shown(arena, path));
    }
    return NULL;
}

static const char *read_configuration(struct options *options, const char *folder)
{
    struct arena *arena = options->arena;
    const char *fault =
        options->configuration ? NULL : check_for_misnamed(arena, options->settings->root, folder != NULL);
    if (fault || (!options->configuration && !folder))
        return fault;
    const char *path =
        options->configuration ? options->configuration : arena_printf(arena, "%s/" CONFIGURATION_NAME, folder);
    const char *text = "";
    size_t size = 0;
    fault = read_file(options, path, &text, &size);
    return fault ? fault : configuration_parse(arena, options->settings, path, text, size);
}

const char *root_baseline(const struct options *options)
{
    return arena_printf(options->arena, "%s/" BASELINE_NAME, options->settings->root);
}

static const char *read_baseline(struct options *options)
{
    if (options->ignores_baseline || !g_file_test(root_baseline(options), G_FILE_TEST_EXISTS))
        return NULL;
    const char *text = "";
    size_t size = 0;
    const char *fault = read_file(options, root_baseline(options), &text, &size);
    unsigned line = fault ? 0 : baseline_parse(options->arena, options->settings, text, size);
    if (!line)
        return fault;
    return error_message(options->arena, "%s:%u is not a baseline's entry; mend it, or run with --write-baseline",
                         path_shown(options->arena, root_baseline(options)), line);
}

const char *root_open(struct options *options, const GPtrArray *paths)
{
    struct arena *arena = options->arena;
    FOR_EACH (const char *, path, paths) {
        if (access(path, R_OK) != 0)
            return error_message(arena, "cannot read %s: %s", path, strerror(errno));
        g_ptr_array_add(options->settings->paths, (char *)path_resolve(arena, NULL, path));
    }
    const char *configured = NULL, *fault = find_root(arena, options->settings, &configured);
    fault = fault ? fault : read_configuration(options, configured);
    return fault ? fault : read_baseline(options);
}
