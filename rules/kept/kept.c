/* Reports the sites that stay. The plan has found the obstacles; these rules are their names and explanations. */
#include "kept/blockers.h"

#include <string.h>

extern const struct rule kept_uneditable;

static const struct rule *rule_of(const struct obstacle *obstacle)
{
    const struct rule *rule = obstacle->rule ? rule_named(obstacle->rule) : NULL;
    return rule ? rule : &kept_uneditable;
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct group *, group, pass->plan->groups) {
        FOR_EACH (const struct site *, site, group->obstacle ? group->sites : NULL) {
            const struct obstacle *first = first_blocker(group, site);
            if (!site->is_view && rule_of(first) == pass->rule)
                report_blockers(pass, group, site, first, "this sub-buffer is kept");
        }
    }
    FOR_EACH (const struct obstacle *, obstacle, pass->plan->shortfalls)
        if (rule_of(obstacle) == pass->rule)
            report(pass, obstacle->at, "an offset is missing here and cannot be added: %s", obstacle->reason)->advice =
                obstacle->advice;
}

#define KEPT(identifier, rule_name, rule_summary, rule_explanation) \
    const struct rule identifier = {rule_name, LEVEL_WARNING, rule_summary, rule_explanation, apply}

KEPT(kept_library, "kept-library", "The slice or its kernel goes to code whose source is not in the project",
     "Code that cannot be rewritten needs a real sub-buffer, and would leave a kernel's offset stale.\n"
     "\n"
     "```c\n"
     "clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &slice, NULL, NULL);\n"
     "```\n"
     "\n"
     "If the function takes an offset beside the buffer, describe it under `libraries` in `.clmigrate.yaml`; CLBlast "
     "and clBLAS are "
     "known already. If its source is at hand, run on a folder that holds it too.\n");

KEPT(kept_public, "kept-public", "The slice is handed to callers outside the project",
     "A function that nothing in the project calls, and that other code can link against, returns the slice or stores "
     "it "
     "through a parameter. Its callers would give a view to the driver.\n"
     "\n"
     "```c\n"
     "cl_mem tensor_row(struct tensor *tensor, size_t row); /* exported */\n"
     "```\n"
     "\n"
     "Make the function `static` if it is not public, or run on a folder that holds its callers too.\n");

KEPT(kept_image, "kept-image", "An image is made from the slice",
     "An image over a buffer starts at the buffer's first byte; OpenCL has no way to give it an offset.\n"
     "\n"
     "```c\n"
     "description.buffer = slice;\n"
     "image = clCreateImage(context, flags, &format, &description, NULL, &err);\n"
     "```\n"
     "\n"
     "Make the image from the parent and add the offset to its coordinates, if the parent is within the device's image "
     "limits.\n");

KEPT(kept_constant, "kept-constant", "The slice is a `__constant` argument",
     "The whole buffer that is passed counts against the device's constant memory, which may be only 64 KB. A slice "
     "may fit "
     "where its parent does not.\n"
     "\n"
     "```diff\n"
     "-__kernel void recolour(__global uint *pixels, __constant uint *palette)\n"
     "+__kernel void recolour(__global uint *pixels, __global const uint *palette)\n"
     "```\n"
     "\n"
     "After that edit the site can be migrated. Measure first: constant memory is faster on some devices.\n");

KEPT(kept_callback, "kept-callback", "The slice has a destructor callback",
     "`clSetMemObjectDestructorCallback` needs an object of the driver, and on the parent it would fire at another "
     "time. "
     "Register the callback on the parent if that suits, and run again.\n");

KEPT(kept_kernel, "kept-kernel", "The slice reaches a kernel that cannot be given an offset",
     "The kernel's text was not found, is put together at run time, is only there as a binary, is shared with another "
     "language, "
     "or has a parameter list that cannot be changed in every copy.\n"
     "\n"
     "```c\n"
     "snprintf(text, sizeof text, \"__kernel void %s(%s) {...}\", name, parameters);\n"
     "```\n"
     "\n"
     "Keep the text in the project with its name and parameters written out. `--verbose` lists the kernels that were "
     "found.\n");

KEPT(kept_concurrent, "kept-concurrent", "Slices of one parent are in use at the same time, as distinct objects",
     "Disjoint sub-buffers are the way that OpenCL specifies to write one allocation from several queues or devices at "
     "once. And "
     "any map makes the whole object count as mapped, so one region of a parent cannot be mapped while a kernel uses "
     "another.\n"
     "\n"
     "Such a program needs its sub-buffers. Round their origins up to `CL_DEVICE_MEM_BASE_ADDR_ALIGN`, which is in "
     "bits, and "
     "suppress the site.\n");

KEPT(kept_sibling, "kept-sibling", "Another slice of the same parent is kept",
     "A migrated slice is its parent with an offset. To use a parent and one of its sub-buffers at once, with either "
     "written, is "
     "undefined. So a slice that may be in use together with a real one is guarded. It is kept if that gains nothing, "
     "as when "
     "its launch also takes a kept slice at the same origin. Unblock that one, and it follows.\n");

KEPT(kept_recovery, "kept-recovery", "The program recovers from a failed creation",
     "The program has a fallback for a refused origin, which a migration would turn into dead code.\n"
     "\n"
     "```c\n"
     "part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
     "if (err == CL_MISALIGNED_SUB_BUFFER_OFFSET)\n"
     "    part = copy_of(whole, region);\n"
     "```\n"
     "\n"
     "Remove the fallback, and run again.\n");

KEPT(kept_form, "kept-form", "The slice needs the view form, and `--form=direct` is given",
     "The message says what rules the direct form out. Mend that, or run without `--form=direct`, which adds two "
     "headers to the project.\n");

KEPT(kept_path, "kept-path", "The group needs an edit outside the given paths",
     "Only files under the given paths are written, and half a group would break the program. The message names the "
     "file; add it, "
     "or its folder, to the command line.\n");

KEPT(kept_unparsed, "kept-unparsed", "Code that the slice may reach could not be analysed",
     "The site or one of its uses is in an inactive `#if` branch, in a file with a merge conflict, or in a statement "
     "that a parse "
     "error hides. Give the project's `-I` and `-D` options, or its `compile_commands.json` with `-p`. `--verbose` "
     "shows the flags in use.\n");

KEPT(kept_uneditable, "kept-uneditable", "Text that would have to change cannot be edited",
     "The text is pasted together by macros, serves uses that need different edits, or holds something that the edit "
     "would "
     "override. The message names the place. Write it out there, and run again.\n");

KEPT(kept_unverified, "kept-unverified", "The rewritten code did not pass the tool's own check",
     "Every result is parsed and analysed before anything is written. It must bring no new error or warning, and ask "
     "for no further "
     "edit. A group that fails is left as it was. Missing `-I` or `-D` options can cause this; otherwise it is a fault "
     "of clmigrate.\n");
