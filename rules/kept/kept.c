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
     "If the function takes an offset beside the buffer, describe it under\n"
     "[`libraries`](configuration.md#libraries). If its source is at hand, run on a folder that holds it\n"
     "too. A function that is looked up with `dlsym` may come from any library, so link it and call it by name.\n"
     "\n"
     "```c\n"
     "clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &slice, NULL, NULL);\n"
     "```\n");

KEPT(kept_public, "kept-public", "The slice is handed to callers outside the project",
     "They would give a view to the driver. Make the function `static`, or run on a folder that holds its\n"
     "callers too.\n"
     "\n"
     "```c\n"
     "cl_mem tensor_row(struct tensor *tensor, size_t row); /* exported */\n"
     "```\n");

KEPT(kept_image, "kept-image", "An image is made from the slice",
     "An image has no offset. Make it from the parent and add the offset to its coordinates, if the parent\n"
     "is within the device's image limits.\n"
     "\n"
     "```c\n"
     "description.buffer = slice;\n"
     "image = clCreateImage(context, flags, &format, &description, NULL, &err);\n"
     "```\n");

KEPT(kept_constant, "kept-constant", "The slice is a `__constant` argument",
     "The whole parent would count against constant memory, which may be only 64 KB. Make the parameter\n"
     "`__global const`, but measure first: constant memory is faster on some devices.\n"
     "\n"
     "```diff\n"
     "-__kernel void recolour(__global uint *pixels, __constant uint *palette)\n"
     "+__kernel void recolour(__global uint *pixels, __global const uint *palette)\n"
     "```\n");

KEPT(kept_callback, "kept-callback", "The slice has a destructor callback",
     "On the parent it would fire at another time. Register it there if that suits, and run again.\n");

KEPT(kept_kernel, "kept-kernel", "The slice reaches a kernel that cannot be given an offset",
     "Its text was not found, is put together at run time, is only a binary, or cannot be changed in every\n"
     "copy. Keep the text in the project with its name and parameters written out, or use\n"
     "[emulation](emulation.md).\n"
     "\n"
     "```c\n"
     "snprintf(text, sizeof text, \"__kernel void %s(%s) {...}\", name, parameters);\n"
     "```\n");

KEPT(kept_concurrent, "kept-concurrent", "Slices of one parent are in use at the same time, as distinct objects",
     "Only disjoint sub-buffers let several devices write one allocation at once, or let one region be\n"
     "mapped while a kernel uses another. Round their origins up to `CL_DEVICE_MEM_BASE_ADDR_ALIGN`, which\n"
     "is in bits, and suppress the site.\n");

KEPT(kept_sibling, "kept-sibling", "Another slice of the same parent is kept",
     "To use a parent and one of its sub-buffers at once, with either written, is undefined. Unblock the\n"
     "other slice, and this one follows.\n");

KEPT(kept_recovery, "kept-recovery", "The program recovers from a failed creation",
     "A migration would turn the fallback into dead code. Remove it, and run again.\n"
     "\n"
     "```c\n"
     "part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);\n"
     "if (err == CL_MISALIGNED_SUB_BUFFER_OFFSET)\n"
     "    part = copy_of(whole, region);\n"
     "```\n");

KEPT(kept_form, "kept-form", "The slice needs the view form, and `--form=direct` is given",
     "Mend what the message says rules the direct form out, or run without that option.\n");

KEPT(kept_path, "kept-path", "The group needs an edit outside the given paths",
     "Half a group would break the program. Add the file that the message names to the command line.\n");

KEPT(kept_unparsed, "kept-unparsed", "Code that the slice may reach could not be analysed",
     "An inactive `#if` branch or a parse error hides it. Give the build's flags with `-p`, `-I` or `-D`;\n"
     "`--verbose` shows those in use.\n");

KEPT(kept_uneditable, "kept-uneditable", "Text that would have to change cannot be edited",
     "It is pasted together by macros, or serves uses that need different edits. Write it out where the\n"
     "message says, and run again.\n");

KEPT(kept_unverified, "kept-unverified", "The rewritten code did not pass the tool's own check",
     "A result must bring no new error or warning, and ask for no further edit. Missing `-I` or `-D`\n"
     "options can cause this; otherwise it is a fault of clmigrate.\n");
