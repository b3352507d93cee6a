/* An allocation with a flag whose capability the program never names. */
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "order/svm.h"
#include "proofs/insertion/availability.h"

static const struct {
    uint64_t bit;
    const char *flag, *capability;
    const char *stronger; /* a capability that implies it */
} FEATURES[] = {
    {MEM_SVM_FINE_GRAIN_BUFFER, "CL_MEM_SVM_FINE_GRAIN_BUFFER", "CL_DEVICE_SVM_FINE_GRAIN_BUFFER",
     "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM"},
    {MEM_SVM_ATOMICS, "CL_MEM_SVM_ATOMICS", "CL_DEVICE_SVM_ATOMICS", NULL},
};

static void apply(struct pass *pass)
{
    struct project *project = pass->project;
    FOR_EACH (struct node *, call, svm_allocations(pass)) {
        uint64_t bits = flags_of(project, NULL, call_argument(call, ROLE_FLAGS)).bits;
        for (size_t i = 0; i < G_N_ELEMENTS(FEATURES); i++) {
            if (!(bits & FEATURES[i].bit) || program_spells(project, call->unit, FEATURES[i].capability) ||
                program_spells(project, call->unit,
                               FEATURES[i].stronger ? FEATURES[i].stronger : FEATURES[i].capability))
                continue;
            struct finding *finding =
                report(pass, node_place(call), "this allocation asks for %s, and the program never checks %s",
                       FEATURES[i].flag, FEATURES[i].capability);
            finding->advice = "test that bit of CL_DEVICE_SVM_CAPABILITIES first";
            if (unit_is_in_library(call->unit))
                finding->level = LEVEL_NOTE;
        }
    }
}

const struct rule svm_fine_grain = {
    .name = "svm-fine-grain",
    .level = LEVEL_WARNING,
    .summary = "Fine-grained SVM is asked for with no check of that capability",
    .explanation =
        "Many devices have only coarse-grained SVM, and `clSVMAlloc` then returns NULL. In a library this is\n"
        "a note.\n"
        "\n"
        "```c\n"
        "if (!(svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))  /* this was missing */\n"
        "    return no_fine_grain();\n"
        "int *flags = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);\n"
        "```\n",
    .apply = apply,
};
