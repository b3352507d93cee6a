/* A kernel built from its text as it was before the migration. */
#include "checks/check.h"

/* A stale copy of the text may belong to a program that was not migrated, so that is a warning. */
static void kernel_created(const Kernel *kernel)
{
    const Layout *layout = kernel->layout;
    Subject subject = about_argument(layout, NO_ARGUMENT);
    subject.doubtful = kernel->from_source;
    if (layout->migrated_count)
        report(&stale_binary_check, subject, "it was built with %d of the %d arguments that its source now has",
               layout->count, layout->migrated_count);
}

static void argument_refused(const Setting *setting, cl_int status)
{
    const Layout *layout = setting->kernel->layout;
    if (status == CL_INVALID_ARG_INDEX && setting->size == sizeof(cl_ulong) && !setting->by_svm_setter)
        report(&stale_binary_check, about_argument(layout, (int)setting->index),
               "the kernel has no such argument, so a launch would ignore this offset; rebuild any cached binary");
}

const Check stale_binary_check = {
    .name = "stale-binary",
    .level = LEVEL_ERROR,
    .summary = "A kernel was built without its offset arguments",
    .explanation = "With a cached binary or an old copy of the text, setting the offset fails, but the launch\n"
                   "succeeds and works on the start of the parent. Delete the cache or regenerate the copy.\n",
    .kernel_created = kernel_created,
    .argument_refused = argument_refused,
};
