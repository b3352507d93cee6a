/* The default settings, and users' patterns. */
#include "model/settings.h"

#include "model/file_name.h"
#include "model/ignore.h"
#include "model/known_call.h"
#include "model/path.h"

#include <pcre2.h>
#include <string.h>

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
};

static void pattern_release(void *object)
{
    struct pattern *pattern = object;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
}

struct pattern *pattern_new(struct arena *arena, const char *text, const char **error)
{
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, PCRE2_ANCHORED | PCRE2_ENDANCHORED,
                                     &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(fault, message, sizeof message);
        *error = arena_printf(arena, "%s", (const char *)message);
        return NULL;
    }
    struct pattern *pattern = ARENA_NEW(arena, struct pattern);
    pattern->code = code;
    pattern->match = pcre2_match_data_create(1, NULL);
    return arena_adopt(arena, pattern, pattern_release);
}

bool pattern_matches(const struct pattern *pattern, const char *name)
{
    return name && pcre2_match(pattern->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0, pattern->match, NULL) >= 0;
}

bool parameter_setting_names(const struct parameter_setting *setting, const char *kernel, const char *parameter)
{
    return pattern_matches(setting->kernel, kernel) && pattern_matches(setting->parameter, parameter);
}

struct settings *settings_new(struct arena *arena)
{
    struct settings *settings = ARENA_NEW(arena, struct settings);
    GPtrArray **lists[] = {&settings->paths,         &settings->host_flags,     &settings->kernel_flags,
                           &settings->alignments,    &settings->forced_offsets, &settings->own_offsets,
                           &settings->wrappers,      &settings->libraries,      &settings->selected_rules,
                           &settings->ignored_rules, &settings->chosen_lines};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = arena_list(arena);
    settings->baseline = arena_text_table(arena);
    settings->budget = 100;
    settings->jobs = g_get_num_processors();
    settings->use_cache = true;
    return settings;
}

unsigned settings_budget(const struct settings *settings, unsigned usual)
{
    return (unsigned)CLAMP((uint64_t)usual * settings->budget / 100, 1, INT32_MAX);
}

bool settings_excludes(const struct settings *settings, const char *path)
{
    return ignore_covers(settings->excludes, path, false);
}

bool settings_tracks(const struct settings *settings, const char *path)
{
    g_autofree char *entry = g_strdup(path);
    for (char *slash; settings->tracked && (slash = strrchr(entry, '/')); *slash = '\0')
        if (g_hash_table_contains(settings->tracked, entry))
            return true;
    return false;
}

bool settings_passes_over(const struct settings *settings, const char *path)
{
    const char *name = path_base_name(path);
    return settings->is_tracked_only && !settings_tracks(settings, path) && strcmp(name, SUPPORT_HEADER) != 0 &&
           strcmp(name, TABLE_HEADER) != 0;
}

static bool folder_holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Naming a folder does not ask for changes to the other projects inside it. */
static struct write_bar bar_between(const char *given, const char *path)
{
    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/')) && (size_t)(slash - folder) > strlen(given);) {
        *slash = '\0';
        if (folder_holds(folder, ".git"))
            return (struct write_bar){"is in a submodule or a nested repository",
                                      "add that repository's folder to the paths, and commit in both"};
        if (folder_holds(folder, CONFIGURATION_NAME))
            return (struct write_bar){"is in a sub-project with its own " CONFIGURATION_NAME,
                                      "add that project's folder to the paths"};
    }
    return (struct write_bar){0};
}

struct write_bar settings_write_bar(const struct settings *settings, const char *path)
{
    if (settings_excludes(settings, path))
        return (struct write_bar){"the configuration excludes", "take that file out of `exclude`"};
    if (settings_passes_over(settings, path))
        return (struct write_bar){"git does not track", "`git add` that file"};
    struct write_bar bar = {"is outside the given paths", NULL};
    FOR_EACH (const char *, given, settings->paths)
        if (bar.reason && path_is_within(given, path))
            bar = bar_between(given, path);
    return bar;
}

bool settings_may_write(const struct settings *settings, const char *path)
{
    return !settings_write_bar(settings, path).reason;
}
