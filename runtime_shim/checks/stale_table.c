/* A view whose offset went to another argument than the one that the kernel's own names pair it with. */
#include "checks/check.h"

static void view_set(const Kernel *kernel, int index)
{
    const Parameter *parameter = &kernel->layout->parameters[index];
    const Argument *slot =
        parameter->slot == NO_ARGUMENT || parameter->unit ? NULL : &kernel->arguments[parameter->slot];
    if (parameter->kind == PARAMETER_VALUE)
        report(&stale_table_check, about_argument(kernel->layout, index),
               "clmigrate_kernels.h does not fit the kernel: it takes this argument for a buffer");
    else if (slot && (!slot->set_at || slot->value != kernel->arguments[index].view_offset))
        report(&stale_table_check, about_argument(kernel->layout, index),
               "clmigrate_kernels.h does not fit the kernel: the view's offset did not go to argument %d",
               parameter->slot);
}

const Check stale_table_check = {
    .name = "stale-table",
    .level = LEVEL_ERROR,
    .summary = "The table of kernels does not fit a kernel",
    .explanation = "The view form looks up each buffer's offset slot in clmigrate_kernels.h. After a kernel's\n"
                   "parameters have changed places, offsets go to the wrong buffers, with no error from the driver.\n"
                   "Run clmigrate again, which writes the table anew, and rebuild.\n",
    .view_set = view_set,
};
