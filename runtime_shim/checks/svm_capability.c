/* A kind of SVM that some device of the context does not have. */
#include "checks/check.h"

static const struct {
    cl_device_svm_capabilities bit;
    const char *name;
} kinds[] = {
    {CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "shared virtual memory"},
    {CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained SVM"},
    {CL_DEVICE_SVM_ATOMICS, "SVM atomics"},
    {CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "system SVM, which memory that is not from clSVMAlloc needs"},
};

static void needing_svm(cl_device_svm_capabilities needed, cl_device_svm_capabilities had, const Setting *setting)
{
    Subject subject = setting ? about_argument(setting->kernel->layout, (int)setting->index) : about_this_call();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (needed & ~had & kinds[i].bit) {
            report(&svm_capability_check, subject, "the device lacks %s", kinds[i].name);
            return;
        }
}

const Check svm_capability_check = {
    .name = "svm-capability",
    .level = LEVEL_ERROR,
    .summary = "The program uses a kind of SVM that the device lacks",
    .explanation = "clSVMAlloc then returns NULL, with no error code, and a pointer from malloc faults in the kernel.\n"
                   "Test CL_DEVICE_SVM_CAPABILITIES first; `clmigrate devices` prints them.\n",
    .needing_svm = needing_svm,
};
