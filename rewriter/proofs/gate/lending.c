/* Finds kernels whose handles leave the project. Code that is not seen would set a buffer and leave its offset stale.
 */
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "proofs/gate/stops.h"

#include <string.h>

/* The rest of the API's calls that take a kernel or a program. None sets an argument. */
static const char HARMLESS[] =
    "clRetainKernel clReleaseKernel clGetKernelWorkGroupInfo clGetKernelSubGroupInfo clGetKernelSubGroupInfoKHR "
    "clSetKernelExecInfo clSetKernelExecInfoARM clGetKernelSuggestedLocalWorkSizeKHR "
    "clGetKernelSuggestedLocalWorkSizeINTEL clRetainProgram clReleaseProgram "
    "clGetProgramInfo clGetProgramBuildInfo clSetProgramReleaseCallback clSetProgramSpecializationConstant";

/* A loader may keep the function in a pointer or a macro of its name. */
static bool is_opencl_api(const struct node *call)
{
    struct span callee = node_child(call, 0)->expansion;
    if (call->symbol && g_str_has_prefix(call->symbol->qualified, "cl::") && call->symbol->is_system)
        return true;
    return (call->symbol && name_is_any(call->symbol->name, HARMLESS)) ||
           token_is_any(token_from(call->name.source, call->name.begin), HARMLESS) ||
           token_is_any(token_before(callee.source, callee.end), HARMLESS) || call_is_twin(call);
}

/* Kernels that are not told apart all leave by the same calls. */
static bool is_foreign(struct project *project, const struct node *call)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, call, NULL, 0});
    *slot = *slot ? *slot : GINT_TO_POINTER(1 + !is_opencl_api(call));
    return *slot == GINT_TO_POINTER(2);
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
static const struct escape *lent_out(struct project *project, const struct value *kernel, bool counts_merged)
{
    FOR_EACH (const struct escape *, escape, flow_escapes(project, kernel))
        if ((escape->kind == ESCAPE_CALL
                 ? is_foreign(project, escape->call)
                 : (escape->kind == ESCAPE_PUBLIC || escape->kind == ESCAPE_GLOBAL) && is_named(project, kernel)) &&
            (counts_merged || !flow_escapes_by_merging(project, kernel, escape)))
            return escape;
    FOR_EACH (const struct value *, program, flow_made_from(project, kernel, ROLE_PROGRAM))
        FOR_EACH (const struct escape *, escape, program->kind == VALUE_PROGRAM ? flow_escapes(project, program) : NULL)
            if (escape->kind == ESCAPE_CALL && is_foreign(project, escape->call) &&
                takes_buffer_or_queue(escape->call) &&
                (counts_merged || !flow_escapes_by_merging(project, program, escape)))
                return escape;
    return NULL;
}

static struct obstacle *describe(struct project *project, const struct escape *escape, const struct kernel *kernel)
{
    struct span at = node_place(escape->at.node);
    struct obstacle *lost = escape->kind == ESCAPE_CALL ? why_body_is_lost(project, escape->call) : NULL;
    if (lost)
        return lost;
    if (escape->kind == ESCAPE_CALL)
        return obstacle_new(project->arena, "kept-library", at, "add its source to the project",
                            "`%s`, whose source is not in the project, may set the arguments of the kernel `%s`",
                            escape->call->symbol ? escape->call->symbol->qualified : "a function pointer",
                            kernel->name);
    return obstacle_new(project->arena, "kept-public", at, "migrate it together with the code that gets the kernel",
                        "the kernel `%s` is handed to code outside the project, which may set its arguments",
                        kernel->name);
}

struct obstacle *gate_merged_doubt(struct project *project, struct span at, const char *subject)
{
    return obstacle_new(
        project->arena, "kept-library", at, "try a larger --budget",
        "%s is held behind pointers that the analysis cannot tell apart, and some of those leave the project", subject);
}

static void add_lent(struct stops *stops, const GPtrArray *values, GHashTable *seen)
{
    struct project *project = stops->project;
    FOR_EACH (struct value *, value, values) {
        const struct escape *escape =
            value->kind == VALUE_KERNEL && g_hash_table_add(seen, value) ? lent_out(project, value, true) : NULL;
        const struct escape *plain = escape ? lent_out(project, value, false) : NULL;
        FOR_EACH (struct kernel *, kernel, escape ? kernels_made_as(project, value) : NULL)
            stop_kernel(stops, kernel,
                        plain ? describe(project, plain, kernel)
                              : gate_merged_doubt(project, node_place(value->origin), "its kernel"));
    }
}

void stop_for_lending(struct stops *stops)
{
    struct project *project = stops->project;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct node *, call, link_known_calls(project)) {
        const struct node *handle = call_kind(call) == CALL_CREATE_KERNEL ? call : call_argument(call, ROLE_KERNEL);
        add_lent(stops,
                 call_kind(call) == CALL_CREATE_KERNELS ? flow_pointees(project, NULL, call_argument(call, ROLE_RESULT))
                                                        : flow_values(project, NULL, handle),
                 seen);
    }
}
