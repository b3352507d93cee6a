/* Mistakes with a container whose allocator is cl::SVMAllocator. */
#include "order/hazards.h"

static void report_kind(struct pass *pass, enum hazard_kind kind, const char *message, const char *advice)
{
    FOR_EACH (GPtrArray *, hazards, hazards_by_cause(pass->arena, hazards_for(pass, kind))) {
        const struct hazard *hazard = hazard_to_show(hazards);
        const char *text = arena_printf(pass->arena, "`%s` %s", hazard->cause.node->symbol->name, message);
        report_effect(pass, hazard, text, "it is used here", "its allocator is a cl::SVMAllocator")->advice = advice;
    }
}

static void apply(struct pass *pass)
{
    report_kind(pass, HAZARD_CONTAINER_MAPPED, "is still mapped when this kernel uses it",
                "call cl::unmapSVM on it first");
    report_kind(pass, HAZARD_CONTAINER_UNMAPPED, "is coarse-grained SVM, and the host uses it while it is not mapped",
                "call cl::mapSVM on it first");
    report_kind(pass, HAZARD_CONTAINER_FREED, "is freed by its destructor while this command may still be queued",
                "wait for the command before the variable's life ends");
}

const struct rule svm_container = {
    .name = "svm-container",
    .level = LEVEL_ERROR,
    .summary = "A container with cl::SVMAllocator is used in the wrong state, or freed too early",
    .explanation = "It starts out mapped. A kernel may use it only after `cl::unmapSVM`, and the host only after\n"
                   "`cl::mapSVM` again. Its destructor does not wait for queued work.\n"
                   "\n"
                   "```cpp\n"
                   "cl::coarse_svm_vector<int> balances(COUNT, 100);\n"
                   "cl::unmapSVM(balances);  // this was missing\n"
                   "add_interest(cl::EnqueueArgs(cl::NDRange(COUNT)), balances);\n"
                   "cl::mapSVM(balances);    // and so was this\n"
                   "total += balances[0];\n"
                   "```\n",
    .apply = apply,
};
