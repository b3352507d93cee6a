#include "rule.h"

#include "proofs/gate/damage.h"

static void apply(struct pass *pass)
{
    FOR_EACH (const struct input_fault *, fault, unusable_texts(pass->project))
        report(pass, fault->at, "this %s is not analysed: %s",
               fault->at.source && fault->at.source->embedding ? "kernel text" : "file", fault->cause);
}

const struct rule input_unreadable = {
    .name = "input-unreadable",
    .level = LEVEL_WARNING,
    .summary = "A file that concerns OpenCL cannot be read or parsed at all",
    .explanation = "The message names the cause. Groups that the file may touch are kept. If it is no part of the\n"
                   "program, list it under `exclude`.\n",
    .apply = apply,
};
