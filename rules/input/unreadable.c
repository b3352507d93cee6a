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
    .explanation =
        "The message names the cause: the file is saved as UTF-16, is binary, cannot be opened, or is past a limit\n"
        "of size, nesting, time or memory. Groups that it may touch are kept, and the rest of the tree is still\n"
        "served. If the file is no part of the program, list it under `exclude` in `.clmigrate.yaml`.\n",
    .apply = apply,
};
