#include "model/project.h"

#include <stdio.h>

void chain_add(struct arena *arena, GPtrArray *chain, struct span at, const char *text)
{
    struct step *step = ARENA_NEW(arena, struct step);
    *step = (struct step){at, text};
    g_ptr_array_add(chain, step);
}

void project_fault(struct project *project, struct span at, const char *cause)
{
    struct input_fault *fault = ARENA_NEW(project->arena, struct input_fault);
    *fault = (struct input_fault){at, cause};
    g_ptr_array_add(project->faults, fault);
}

void project_explain(const struct project *project, const char *format, ...)
{
    /* The analysis of a result would only say it all again. */
    if (!project->settings->verbose || (project->overlay && overlay_changes(project->overlay)->len))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "clmigrate: %s\n", line);
}
