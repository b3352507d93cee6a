#include "input/input.h"

#include "edit/embedding.h"

static void report_file(struct pass *pass, struct span at, const char *cause)
{
    bool is_kernel_text = at.source && at.source->embedding;
    report(pass, at, "this %s is not analysed: %s", is_kernel_text ? "kernel text" : "file", cause);
    if (at.source && !is_kernel_text)
        keep_groups_touching(pass, at, cause);
}

static bool has_fault(const struct project *project, const struct source *source)
{
    FOR_EACH (const struct input_fault *, fault, project->faults)
        if (fault->at.source == source)
            return true;
    return false;
}

static void report_failures(struct pass *pass, const GPtrArray *units)
{
    FOR_EACH (const struct unit *, unit, units)
        if (unit->failure && !has_fault(pass->project, unit->source))
            report_file(pass, (struct span){unit->source, 0, 0}, unit->failure);
}

static void apply(struct pass *pass)
{
    FOR_EACH (const struct input_fault *, fault, pass->project->faults)
        report_file(pass, fault->at, fault->cause);
    report_failures(pass, pass->project->hosts);
    FOR_EACH (const struct kernel_text *, text, pass->project->kernel_texts)
        report_failures(pass, text->units);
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
