/* Hosts that set an argument which the kernel does not have, and go on. An offset in that slot would take the value. */
#include "facts/values/values.h"
#include "proofs/gate/stops.h"

enum { INVALID_ARG_INDEX = -49 };

bool expects_bad_index(struct project *project, const struct node *function)
{
    static const char QUESTION;
    void **memo = project_memo(project, (struct memo_key){.question = &QUESTION, .first = function});
    if (!*memo) {
        *memo = (void *)&QUESTION;
        FOR_EACH_NODE (node, function)
            if (node->has_value && node->value == INVALID_ARG_INDEX && node_user(node) &&
                (node_user(node)->op == OP_EQUAL || node_user(node)->op == OP_NOT_EQUAL))
                *memo = node;
    }
    return *memo != &QUESTION;
}

static bool is_past_every_list(const struct binding *binding, const struct kernel *kernel)
{
    FOR_EACH (const struct kernel *, other, binding->kernels)
        if (other->name == kernel->name && binding->index < (int)other->parameters->len)
            return false;
    return true;
}

static bool has_one_name(const struct binding *binding)
{
    FOR_EACH (const struct kernel *, kernel, binding->kernels)
        if (kernel->name != ((const struct kernel *)binding->kernels->pdata[0])->name)
            return false;
    return !binding->unseen;
}

/* A launcher may set an argument only for the kernels that have it: under a condition that does not hold here, or
 * under any condition if it heeds the status. */
static bool is_for_other_kernels(struct project *project, const struct binding *binding)
{
    bool heeds_status = !node_is_statement(binding->call) && !node_is(binding->call->parent, NODE_CAST);
    const struct node *call = binding->call;
    for (const struct frame *frame = binding->frame; call; call = frame->call, frame = frame->caller) {
        for (const struct node *node = call; node->parent; node = node->parent) {
            const struct node *around = node->parent;
            int64_t value;
            if (!(around->kind == NODE_IF && node_position(node) > 1) && around->kind != NODE_CASE)
                continue;
            if (heeds_status ||
                (around->kind == NODE_IF && surely(value_constant(project, frame, around->children[1], &value)) &&
                 (value != 0) != (node == around->children[2])))
                return true;
        }
        if (!frame)
            break;
    }
    return false;
}

/* Where a handle may be one of several kernels, the shorter ones only seem to be probed, unless the host expects that.
 */
static void stop_for_probe(struct stops *stops, const struct binding *binding)
{
    const struct node *function = node_function(binding->call);
    bool is_expected = function && expects_bad_index(stops->project, function);
    if (!is_expected && (binding->index < 0 || !has_one_name(binding)))
        return;
    FOR_EACH (const struct kernel *, kernel, binding->kernels)
        if ((binding->index < 0 || is_past_every_list(binding, kernel)) && may_run(stops->project, binding->call) &&
            (is_expected || !is_for_other_kernels(stops->project, binding)))
            stop_kernel(stops, kernel,
                        obstacle_new(stops->arena, "kept-signature", node_place(binding->call),
                                     "set only the arguments that the kernel has",
                                     "the host may set an argument past the last one of the kernel `%s`, where an "
                                     "offset would be",
                                     kernel->name));
}

void stop_for_probing(struct stops *stops)
{
    FOR_EACH (const struct binding *, binding, stops->project->bindings)
        stop_for_probe(stops, binding);
}
