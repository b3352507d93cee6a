/* Under --emulate: each place that makes a misaligned sub-buffer, with the bytes that were copied for it. */
#include "checks/check.h"

static void sliced(const Site *made, const cl_buffer_region *region)
{
    report(&sub_buffer_emulated_check, about_site(made), "a sub-buffer of %zu bytes at origin %zu is emulated",
           region->size, region->origin);
}

static void copied(const Site *made, size_t bytes)
{
    report_bytes(&sub_buffer_emulated_check, about_site(made), bytes);
}

const Check sub_buffer_emulated_check = {
    .name = "sub-buffer-emulated",
    .level = LEVEL_WARNING,
    .summary = "A sub-buffer at a misaligned origin works through copies (needs --emulate)",
    .explanation = "Kernels get an aligned copy of the slice, and their writes are copied back. The findings are\n"
                   "sorted by the bytes copied, so the first is the site that gains most from being migrated.\n",
    .sliced = sliced,
    .copied = copied,
};
