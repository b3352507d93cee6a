/* Keeps the names in generated code clear of the macros of the whole project. */
#include "vector/writer.h"

#include <string.h>

/* All that generated code declares without the prefix. */
#define VARIABLES "i|p|v|x|y|head|skew|first|second|to|from|count|stride|event|bytes|lanes|value|whole"

static void add_macros(const GRegex *definition, const char *text, gssize size, GString *names)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(definition, text, size, 0, 0, &match, NULL); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(names, "|%s", name);
    }
}

/* Matches those of them that a #define or an option may take, except as a lane's name. */
static const GRegex *taken_names(struct project *project)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION});
    if (*memo)
        return *memo;
    g_autoptr(GRegex) definition =
        g_regex_new("(?:-D ?|#[ \t]*define[ \t]+)(" VARIABLES ")\\b(?!\\()", G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GString) names = g_string_new("(?<!\\)\\.)\\b(?:(?!)");
    FOR_EACH (const struct source *, source, project->sources)
        add_macros(definition, source->bytes, source->size, names);
    FOR_EACH (const char *, flag, project->settings->kernel_flags)
        add_macros(definition, flag, -1, names);
    GRegex *taken = g_regex_new(g_string_append(names, ")\\b")->str, G_REGEX_RAW, 0, NULL);
    return *memo = arena_adopt(project->arena, taken, (GDestroyNotify)g_regex_unref);
}

const char *without_macro_names(struct project *project, const char *text)
{
    const char *code = strchr(text, '\n');
    g_autofree char *renamed = g_regex_replace(taken_names(project), code, -1, 0, "\\0_", 0, NULL);
    return arena_printf(project->arena, "%.*s%s", (int)(code - text), text, renamed);
}
