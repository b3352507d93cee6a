/* Keeps each CLM_RANGE in step with the call that it stands in. */
#include "proofs/view/ranges.h"
#include "rule.h"

static void apply(struct pass *pass)
{
    FOR_EACH (const struct range *, range, find_ranges(pass->project)) {
        if (range->obstacle) {
            struct finding *finding =
                report(pass, range->name->span, "this range may not be the call's: %s", range->obstacle->reason);
            finding->advice = range->obstacle->advice;
        } else if (range->right_unit || range->right_extent) {
            struct finding *finding = report(pass, range->name->span, "this range is no longer the call's");
            if (range->right_unit)
                edit_replace(finding, range->unit, range->right_unit);
            if (range->right_extent)
                edit_replace(finding, range->extent, range->right_extent);
        }
    }
}

const struct rule view_range = {
    .name = "view-range",
    .level = LEVEL_ERROR,
    .summary = "A `CLM_RANGE` must have the element size and the extent of its call",
    .explanation =
        "A BLAS library tests a call's range against the view's parent, so `CLM_RANGE` tests it against the\n"
        "view. It repeats the call's sizes, and a run writes it again when they or the precision change.\n"
        "\n"
        "```diff\n"
        "-    CLBlastSscal(2 * n, gain, CLM_RANGE(row, 0, 4, clmVector(n, 1)), 1, &queue, NULL);\n"
        "+    CLBlastSscal(2 * n, gain, CLM_RANGE(row, 0, 4, clmVector(2 * n, 1)), 1, &queue, NULL);\n"
        "```\n",
    .apply = apply,
};
