#include "proofs/alignment/versions.h"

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
static bool may_lack_vload(const struct project *project)
{
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (const struct node *, root, unit->language == LANGUAGE_CXX ? unit->roots : NULL)
            FOR_EACH_NODE (node, root)
                if (builds_on_construction(node))
                    return true;
    return is_spelled(project, "-cl-std", "=CL1.");
}

bool avoids_vload(struct project *project)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION});
    if (!*memo)
        *memo = project->settings->vectors != VECTORS_VLOAD && may_lack_vload(project) ? (void *)project
                                                                                       : (void *)&QUESTION;
    return *memo == project;
}
