/* A free of SVM that queued work may still use. svm.c places the wait. */
#include "order/hazards.h"
#include "order/svm.h"

static void apply(struct pass *pass)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_effect(pass->arena, hazards_for(pass, HAZARD_EARLY_FREE))) {
        const struct hazard *shown = hazard_to_show(hazards);
        struct finding *finding =
            report(pass, node_place(shown->effect.node), "%s is freed while %s that uses it may still be queued",
                   quote_memory(pass, shown->effect, shown->effect), command_noun(shown->cause.node));
        chain_moment(weigh(finding, shown), shown->effect, shown->cause, NULL);
        chain_moment(finding, shown->cause, shown->effect, "nothing waits for this command");
        bool is_fixed = shown->is_certain;
        FOR_EACH (struct hazard *, hazard, hazards)
            is_fixed = is_fixed && (!hazard->is_certain || finish_before_free(pass, finding, hazard));
        if (!is_fixed) {
            g_ptr_array_set_size(finding->edits, 0);
            finding->advice = "wait for that command first, or free the memory with clEnqueueSVMFree";
        }
    }
}

const struct rule svm_early_free = {
    .name = "svm-early-free",
    .level = LEVEL_ERROR,
    .summary = "Wait for queued work before clSVMFree",
    .explanation = "Unlike `clReleaseMemObject`, it does not wait for the commands that use the memory. A free in a\n"
                   "destructor is fixed only if the queue can be named there.\n"
                   "\n"
                   "```c\n"
                   "CHECK(clEnqueueSVMUnmap(queue, balances, 0, NULL, NULL));\n"
                   "CHECK(clFinish(queue));  /* added */\n"
                   "clSVMFree(context, balances);\n"
                   "```\n",
    .apply = apply,
};
