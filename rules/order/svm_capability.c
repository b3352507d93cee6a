/* A program that allocates SVM and never names the query. Names are found by token, so wrappers and macros count. */
#include "facts/link/link.h"
#include "order/svm.h"
#include "proofs/insertion/availability.h"

static void apply(struct pass *pass)
{
    GPtrArray *reported = arena_list(pass->arena); /* struct program */
    FOR_EACH (struct node *, call, svm_allocations(pass)) {
        if (lists_meet(reported, call->unit->programs) ||
            program_spells(pass->project, call->unit, "CL_DEVICE_SVM_CAPABILITIES"))
            continue;
        list_merge(reported, call->unit->programs);
        struct finding *finding =
            report(pass, node_place(call), "the program allocates SVM and never queries CL_DEVICE_SVM_CAPABILITIES");
        finding->advice = "ask the device first: SVM is optional in OpenCL 3.0";
        if (unit_is_in_library(call->unit))
            finding->level = LEVEL_NOTE;
    }
}

const struct rule svm_capability = {
    .name = "svm-capability",
    .level = LEVEL_WARNING,
    .summary = "SVM is used with no query of CL_DEVICE_SVM_CAPABILITIES",
    .explanation = "SVM is missing from OpenCL 1.2 and optional since 3.0. In a library, whose caller may have asked,\n"
                   "this is a note.\n"
                   "\n"
                   "```c\n"
                   "cl_device_svm_capabilities svm = 0;\n"
                   "clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);\n"
                   "if (!(svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))\n"
                   "    return no_svm();\n"
                   "```\n",
    .apply = apply,
};
