/* The device's base alignment, taken for a number of bytes. */
#include "facts/link/link.h"
#include "proofs/ordering/base_alignment.h"
#include "rule.h"

static void apply(struct pass *pass)
{
    FOR_EACH (struct node *, call, link_known_calls(pass->project)) {
        const struct node *use = alignment_taken_for_bytes(pass->project, call);
        if (!use)
            continue;
        struct finding *finding =
            report(pass, node_place(call), "CL_DEVICE_MEM_BASE_ADDR_ALIGN is in bits, and is never divided by 8");
        chain_add(pass->arena, finding->chain, node_place(use), "it is used as an alignment here");
        finding->advice = "divide it by 8 to get bytes";
    }
}

const struct rule slice_alignment_bits = {
    .name = "slice-alignment-bits",
    .level = LEVEL_WARNING,
    .summary = "The device's base alignment is taken for bytes",
    .explanation = "`CL_DEVICE_MEM_BASE_ADDR_ALIGN` answers in bits, so the value is 8 times too large.\n"
                   "\n"
                   "```c\n"
                   "clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof step, &step, NULL);\n"
                   "step /= 8;  /* this was missing */\n"
                   "used += (bytes + step - 1) / step * step;\n"
                   "```\n",
    .apply = apply,
};
