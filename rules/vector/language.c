/* The versions of OpenCL C and the macros that generated code must suit. The answers hold for the whole project, so
 * that texts which are copies of each other, or are joined, get the same code. */
#include "vector/writer.h"

#include <string.h>

/* Whether `text` is there, other than followed by `exception`. */
static bool holds(const char *bytes, const char *text, const char *exception)
{
    for (const char *found = bytes; (found = strstr(found, text)) != NULL; found++)
        if (!exception || strncmp(found + strlen(text), exception, strlen(exception)) != 0)
            return true;
    return false;
}

static bool is_spelled(const struct project *project, const char *text, const char *exception)
{
    FOR_EACH (const struct source *, source, project->sources)
        if (holds(source->bytes, text, exception))
            return true;
    FOR_EACH (const char *, flag, project->settings->kernel_flags)
        if (holds(flag, text, exception))
            return true;
    return false;
}

bool links_programs(const struct project *project)
{
    return is_spelled(project, "clLinkProgram", NULL) || is_spelled(project, "linkProgram", NULL);
}

/* cl::Program(context, source, true) builds with -cl-std=CL2.0. */
static bool builds_on_construction(const struct node *call)
{
    if (call->kind != NODE_CALL || !call->symbol || !call->symbol->is_constructor ||
        !type_is_class(call->type, "cl::Program"))
        return false;
    for (unsigned i = 1; i < call_argument_count(call); i++) {
        const struct type *type = call_parameter_type(call, i);
        if (type && type->kind == TYPE_INTEGER && type->size == 1 && !node_is_null(call_argument_at(call, i)))
            return type_is_class(type_referent(call_parameter_type(call, i - 1)), "std::basic_string");
    }
    return false;
}

/* A version that is put together at run time may be any. */
bool may_lack_vload(const struct project *project)
{
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (const struct node *, root, unit->language == LANGUAGE_CXX ? unit->roots : NULL)
            FOR_EACH_NODE (node, root)
                if (builds_on_construction(node))
                    return true;
    return is_spelled(project, "-cl-std", "=CL1.");
}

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
