/* An SVM pointer given to clSetKernelArg, or a buffer given to clSetKernelArgSVMPointer. */
#include "checks/check.h"

/* Either the pointer's address was passed, as for a buffer, or the pointer itself. */
static bool passes_svm_as_buffer(const Setting *setting)
{
    const void *value = (const void *)(uintptr_t)setting->value;
    ParameterKind kind = setting_kind(setting);
    if (kind == PARAMETER_VALUE || setting->size != sizeof value)
        return false;
    return (svm_holding(value) || (kind == PARAMETER_MEMORY && svm_holding(setting->address))) &&
           !object_find(OBJECT_MEMORY, value);
}

static void setting_argument(const Setting *setting)
{
    Subject subject = about_argument(setting->kernel->layout, (int)setting->index);
    if (setting->by_svm_setter && object_find(OBJECT_MEMORY, setting->address))
        report(&svm_wrong_setter_check, subject, "a buffer was passed to clSetKernelArgSVMPointer; use clSetKernelArg");
    else if (!setting->by_svm_setter && passes_svm_as_buffer(setting))
        report(&svm_wrong_setter_check, subject,
               "an SVM pointer was passed to clSetKernelArg; use clSetKernelArgSVMPointer");
}

const Check svm_wrong_setter_check = {
    .name = "svm-wrong-setter",
    .level = LEVEL_ERROR,
    .summary = "An SVM pointer is set as a buffer, or a buffer as an SVM pointer",
    .explanation = "clSetKernelArg takes the pointer for a cl_mem. Some drivers accept it and crash at the launch.\n"
                   "Write clSetKernelArgSVMPointer(kernel, index, pointer), with no & and no size.\n",
    .setting_argument = setting_argument,
};
