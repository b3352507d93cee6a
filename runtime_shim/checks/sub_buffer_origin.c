/* A sub-buffer origin that this device, or the one that --align stands for, need not accept. */
#include "checks/check.h"

#include "track/state.h"

static void creating_sub_buffer(const cl_buffer_region *region, size_t device_alignment)
{
    if (region->origin % device_alignment && !settings.emulate)
        report(&sub_buffer_origin_check, about_this_call(),
               "origin %zu is not a multiple of the device's base alignment, %zu bytes; --emulate serves it",
               region->origin, device_alignment);
    else if (settings.align && region->origin % settings.align)
        report(&sub_buffer_origin_check, about_this_call(),
               "origin %zu would be refused by a device that aligns to %zu bytes", region->origin, settings.align);
}

const Check sub_buffer_origin_check = {
    .name = "sub-buffer-origin",
    .level = LEVEL_ERROR,
    .summary = "A sub-buffer's origin is misaligned for this device, or for --align",
    .explanation = "A strict driver refuses the origin with CL_MISALIGNED_SUB_BUFFER_OFFSET (-13); others accept it\n"
                   "and may fault later. Base alignments differ, so pass the strictest one that you support\n"
                   "as --align; `clmigrate devices` prints each device's. Migrating the site lifts the limit,\n"
                   "and `clmigrate run --emulate` serves any origin with no change to the program.\n",
    .creating_sub_buffer = creating_sub_buffer,
};
