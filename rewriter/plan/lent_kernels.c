/* Finds kernels whose handles leave the project. Code that is not seen would set a buffer and leave its offset stale.
 */
#include "facts/link/link.h"
#include "plan/obstacles.h"

static bool is_opencl_api(const struct node *call)
{
    const char *name = callee_name(call);
    return g_str_has_prefix(name, "cl::") || (g_str_has_prefix(name, "cl") && g_ascii_isupper(name[2]));
}

static bool takes_buffer_or_queue(const struct node *call)
{
    for (unsigned i = 0; i < call_argument_count(call); i++) {
        const struct type *type = call_argument_at(call, i)->type;
        if (type_is_memory(type) || type_is_handle(type, "_cl_command_queue") ||
            type_is_class(type, "cl::CommandQueue"))
            return true;
    }
    return false;
}

/* An unused wrapper of clCreateKernel could make any kernel, and is no sign that outside code runs this one. */
static bool is_named(struct project *project, const struct value *kernel)
{
    return values_have(flow_made_from(project, kernel, ROLE_TEXT), VALUE_STRING);
}

/* A program is lent only together with something to run it on: many a helper just prints its build log. */
static const struct escape *lent_out(struct project *project, const struct value *kernel)
{
    FOR_EACH (const struct escape *, escape, flow_escapes(project, kernel))
        if (escape->kind == ESCAPE_CALL ? !is_opencl_api(escape->call)
                                        : escape->kind != ESCAPE_SYNTAX && is_named(project, kernel))
            return escape;
    FOR_EACH (const struct value *, program, flow_made_from(project, kernel, ROLE_PROGRAM))
        FOR_EACH (const struct escape *, escape, program->kind == VALUE_PROGRAM ? flow_escapes(project, program) : NULL)
            if (escape->kind == ESCAPE_CALL && !is_opencl_api(escape->call) && takes_buffer_or_queue(escape->call))
                return escape;
    return NULL;
}

static struct obstacle *describe(struct project *project, const struct escape *escape, const struct kernel *kernel)
{
    struct span at = node_place(escape->at.node);
    if (escape->kind == ESCAPE_CALL)
        return obstacle_new(project->arena, "kept-library", at, "add its source to the project",
                            "`%s`, whose source is not in the project, may set the arguments of the kernel `%s`",
                            callee_name(escape->call), kernel->name);
    return obstacle_new(project->arena, "kept-public", at, "migrate it together with the code that gets the kernel",
                        "the kernel `%s` is handed to code outside the project, which may set its arguments",
                        kernel->name);
}

static void add_lent(struct project *project, const GPtrArray *values, GHashTable *seen, GHashTable *lent)
{
    FOR_EACH (struct value *, value, values) {
        const struct escape *escape =
            value->kind == VALUE_KERNEL && g_hash_table_add(seen, value) ? lent_out(project, value) : NULL;
        FOR_EACH (struct kernel *, kernel, escape ? kernels_made_as(project, value) : NULL)
            if (!g_hash_table_contains(lent, kernel))
                g_hash_table_insert(lent, kernel, describe(project, escape, kernel));
    }
}

GHashTable *find_lent_kernels(struct project *project)
{
    GHashTable *lent = arena_table(project->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        if (call_kind(call) == CALL_CREATE_KERNELS)
            add_lent(project, flow_pointees(project, NULL, call_argument(call, ROLE_RESULT)), seen, lent);
        else
            add_lent(project,
                     flow_values(project, NULL,
                                 call_kind(call) == CALL_CREATE_KERNEL ? call : call_argument(call, ROLE_KERNEL)),
                     seen, lent);
    }
    return lent;
}
