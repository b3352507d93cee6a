/* The direct form: a sub-buffer that lives in one local variable disappears into its parent and an offset.
 * slice.h lists the steps. */
#include "direct/slice.h"

static void announce(struct pass *pass, struct slice *slice)
{
    FOR_EACH (struct node *, creation, slice->creations) {
        struct finding *finding =
            report(pass, creation->name, "sub-buffer `%s` can be its parent and an offset", slice->handle->name);
        FOR_EACH (struct site *, site, slice->group->sites)
            if (list_has(site->calls, creation))
                finding->group = plan_group_of(pass->plan, site);
        /* The first holds the edits. Another with none at all would count as one that remains. */
        if (slice->finding)
            edit_before(finding, slice->function->expansion, "");
        else
            slice->finding = finding;
    }
}

static void rewrite_function(struct removal *removal, const GPtrArray *slices)
{
    checks_remove(removal, slices);
    regions_convert(removal, slices);
    FOR_EACH (struct slice *, slice, slices)
        operands_rewrite(removal, slice);
}

static void apply(struct pass *pass)
{
    GPtrArray *slices = slices_find(pass), *functions = arena_list(pass->arena);
    GHashTable *by_function = arena_table(pass->arena);
    FOR_EACH (struct slice *, slice, slices) {
        announce(pass, slice);
        list_add_once(functions, slice->function);
        g_ptr_array_add(table_list(pass->arena, by_function, slice->function), slice);
    }

    struct removal *removal = removal_new(pass);
    FOR_EACH (struct node *, function, functions)
        rewrite_function(removal, g_hash_table_lookup(by_function, function));
    carriers_widen(pass, slices);
    removal_finish(removal);
}

const struct rule direct_form = {
    .name = "sub-buffer-direct",
    .level = LEVEL_WARNING,
    .summary = "A local sub-buffer becomes its parent and an offset",
    .explanation =
        "A sub-buffer must start at a multiple of the device's base alignment, 128 to 512 bytes, or its creation fails "
        "with -13. One that lives in a local variable around its launches needs no object: kernels are given the "
        "parent and a byte offset, and transfers add that offset to their own. The creation, the release and their "
        "checks go, and the project gains no file.\n"
        "\n"
        "The driver no longer checks that the region lies inside the parent. `--form=view` keeps that check.\n"
        "\n"
        "Before:\n"
        "\n"
        "```c\n"
        "cl_buffer_region region = {first * sizeof(float), count * sizeof(float)};\n"
        "cl_mem tile = clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
        "CHECK(err);\n"
        "CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &tile));\n"
        "CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));\n"
        "clReleaseMemObject(tile);\n"
        "```\n"
        "\n"
        "After:\n"
        "\n"
        "```c\n"
        "cl_ulong tile_offset = first * sizeof(float);\n"
        "CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &image));\n"
        "CHECK(clSetKernelArg(kernel, 1, sizeof(cl_ulong), &tile_offset));\n"
        "CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));\n"
        "```\n",
    .apply = apply,
};
