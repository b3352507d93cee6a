/* The versions of OpenCL C that generated code must suit. The answers hold for the whole project, so that texts which
 * are copies of each other, or are joined, get the same code. */
#include "vector/writer.h"

#include <string.h>

static bool is_spelled(const struct project *project, const char *option)
{
    FOR_EACH (const struct source *, source, project->sources)
        if (strstr(source->bytes, option))
            return true;
    FOR_EACH (const char *, flag, project->settings->kernel_flags)
        if (strstr(flag, option))
            return true;
    return false;
}

/* OpenCL C has had `static` since version 1.2. */
bool allows_static(const struct project *project)
{
    return !is_spelled(project, "-cl-std=CL1.0") && !is_spelled(project, "-cl-std=CL1.1");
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

bool may_build_as_2_0(const struct project *project)
{
    FOR_EACH (const struct unit *, unit, project->hosts)
        FOR_EACH (const struct node *, root, unit->language == LANGUAGE_CXX ? unit->roots : NULL)
            FOR_EACH_NODE (node, root)
                if (builds_on_construction(node))
                    return true;
    return is_spelled(project, "-cl-std=CL2.");
}
