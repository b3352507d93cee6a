/* The default settings, and users' patterns. */
#include "model/settings.h"

#include "model/ignore.h"
#include "model/path.h"

#include <pcre2.h>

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
    GPtrArray **lists[] = {&settings->paths,       &settings->host_flags,     &settings->kernel_flags,
                           &settings->alignments,  &settings->forced_offsets, &settings->wrappers,
                           &settings->libraries,   &settings->selected_rules, &settings->ignored_rules,
                           &settings->chosen_lines};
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

void settings_exclude(struct arena *arena, struct settings *settings, const char *pattern)
{
    settings->excludes = ignore_parse(arena, settings->excludes, settings->root, pattern);
}

bool settings_excludes(const struct settings *settings, const char *path)
{
    return ignore_covers(settings->excludes, path, false);
}

bool settings_may_write(const struct settings *settings, const char *path)
{
    FOR_EACH (const char *, given, settings->paths)
        if (path_is_within(given, path))
            return !settings_excludes(settings, path);
    return false;
}
