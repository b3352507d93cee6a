#include "rule.h"

#include "proofs/gate/gate.h"

#include <string.h>

static void report_host(struct pass *pass, const struct kernel *kernel, struct span at)
{
    struct finding *finding =
        report(pass, at, "kernel `%s` takes offsets, and this file names it but cannot be rewritten", kernel->name);
    finding->advice = "pass each offset as a 64-bit count of bytes, 0 for a whole buffer; then list the file under "
                      "`vouch` in .clmigrate.yaml";
    FOR_EACH (const struct kernel_parameter *, parameter, kernel->parameters)
        if (plan_offset(pass->plan, parameter))
            chain_add(pass->arena, finding->chain, parameter->at,
                      arena_printf(pass->arena, "argument %d is the offset of `%s`",
                                   plan_offset(pass->plan, parameter)->slot, parameter->name));
}

static bool names_no_kernel(const struct project *project, const struct parameter_setting *setting)
{
    FOR_EACH (const struct kernel *, kernel, project->kernels)
        if (pattern_matches(setting->kernel, kernel->name))
            return false;
    return true;
}

static void report_foreign_kernels(struct pass *pass, const struct parameter_setting *setting)
{
    FOR_EACH (const struct span *, name, gate_foreign_kernels(pass->project))
        if (pattern_matches(setting->kernel, span_text(*name)))
            report(pass, *name, "`offsets` names kernel `%s`, but its text is in a file that cannot be rewritten",
                   span_text(*name))
                ->advice = "move the kernel to a .cl file, or give it the `_raw`/`_offset` pair by hand";
}

static void apply(struct pass *pass)
{
    const struct kernel *last = NULL;
    FOR_EACH (const struct offset *, offset, pass->plan->offsets) {
        const struct kernel *kernel = offset->parameter->kernel;
        FOR_EACH (const struct obstacle *, host, kernel == last ? NULL : gate_other_hosts(pass->project, kernel))
            if (host->at.source->size > 0 && !strstr(host->at.source->bytes, "clmigrate: ignore") &&
                !settings_passes_over(pass->project->settings, host->at.source->path))
                report_host(pass, kernel, host->at);
        last = kernel;
    }
    FOR_EACH (const struct parameter_setting *, setting, pass->project->settings->forced_offsets)
        if (names_no_kernel(pass->project, setting))
            report_foreign_kernels(pass, setting);
}

const struct rule input_other_host = {
    .name = "input-other-host",
    .level = LEVEL_WARNING,
    .summary = "A kernel with offsets is named in a file that cannot be rewritten",
    .explanation = "That host must pass the offsets that `clmigrate abi` prints, or its launches fail with\n"
                   "`CL_INVALID_KERNEL_ARGS`. Then list it under `vouch` in `.clmigrate.yaml`.\n"
                   "\n"
                   "```diff\n"
                   "-program.blur(queue, shape, None, image, width)\n"
                   "+program.blur(queue, shape, None, image, width, numpy.uint64(image_offset))\n"
                   "```\n",
    .apply = apply,
};
