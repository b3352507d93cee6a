#include "rule.h"

#include "proofs/gate/damage.h"

static void apply(struct pass *pass)
{
    FOR_EACH (const struct input_fault *, fault, conflicted_files(pass->project))
        report(pass, fault->at, "this file has an unresolved merge conflict")->advice = "resolve it and run again";
}

const struct rule input_conflict = {
    .name = "input-conflict",
    .level = LEVEL_WARNING,
    .summary = "A file that concerns OpenCL holds the markers of a merge conflict",
    .explanation = "A parser reads only one side, so the groups that the file touches are kept until it is resolved.\n",
    .apply = apply,
};
