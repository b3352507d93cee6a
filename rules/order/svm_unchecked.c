/* An allocation whose pointer is tested nowhere. */
#include "order/svm.h"
#include "proofs/ordering/svm_uses.h"

static void apply(struct pass *pass)
{
    FOR_EACH (struct node *, call, svm_allocations(pass)) {
        struct answer is_tested = allocation_is_tested(pass->project, call);
        if (surely(is_tested))
            continue;
        struct finding *finding = report(pass, node_place(call), "the result of clSVMAlloc is never checked for NULL");
        finding->advice = "test the pointer: a NULL is the only sign of failure";
        if (is_unknown(is_tested))
            finding->level = LEVEL_NOTE;
    }
}

const struct rule svm_unchecked = {
    .name = "svm-unchecked",
    .level = LEVEL_WARNING,
    .summary = "The result of clSVMAlloc is not checked",
    .explanation =
        "It has no error code, and returns NULL when memory is short or the device lacks what the flags ask\n"
        "for.\n"
        "\n"
        "```c\n"
        "int *balances = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);\n"
        "if (!balances)  /* this was missing */\n"
        "    return out_of_memory();\n"
        "```\n",
    .apply = apply,
};
