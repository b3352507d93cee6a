/* A view, whose handle has its lowest bit set, in a call that was not replaced by its twin. */
#include "checks/check.h"

static void passing_handle(cl_mem handle)
{
    if ((uintptr_t)handle & 1)
        report(&view_in_driver_check, about_this_call(), "a view was passed to %s, which takes only real buffers",
               innermost->call.name);
}

/* Only the parameter can tell a view from an odd number. */
static void setting_argument(const Setting *setting)
{
    if (setting->value & 1 && !setting->by_svm_setter && setting->size == sizeof(cl_mem) &&
        setting_kind(setting) == PARAMETER_MEMORY && !svm_holding((void *)(uintptr_t)setting->value) &&
        !svm_holding(setting->address))
        report(&view_in_driver_check, about_argument(setting->kernel->layout, (int)setting->index),
               "a view was passed to clSetKernelArg, which takes only real buffers");
}

const Check view_in_driver_check = {
    .name = "view-in-driver",
    .level = LEVEL_ERROR,
    .summary = "A view was passed to OpenCL instead of to the call's twin",
    .explanation = "A handle from clmCreateView means nothing to the driver, which usually crashes on it.\n"
                   "Run clmigrate again over the file that makes the call, or call the clm twin by hand.\n",
    .passing_handle = passing_handle,
    .setting_argument = setting_argument,
};
