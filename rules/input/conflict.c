#include "input/input.h"

#include <string.h>

#define OPENING "<<<<<<<"

static const char *line_starting(const struct source *source, const char *from, const char *marker)
{
    const char *end = source->bytes + source->size;
    for (; from && (from = memmem(from, end - from, marker, strlen(marker))); from += strlen(marker))
        if ((from == source->bytes + source_start(source) || from[-1] == '\n') && strchr(" \r\n", from[strlen(marker)]))
            return from;
    return NULL;
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct source *, source, pass->project->sources) {
        const char *opening = line_starting(source, source->bytes, OPENING);
        if (!line_starting(source, line_starting(source, opening, "======="), ">>>>>>>"))
            continue;
        struct span at = {source, opening - source->bytes, opening - source->bytes + strlen(OPENING)};
        report(pass, at, "this file has an unresolved merge conflict")->advice = "resolve it and run again";
        keep_groups_touching(pass, at, "it has an unresolved merge conflict");
    }
}

const struct rule input_conflict = {
    .name = "input-conflict",
    .level = LEVEL_WARNING,
    .summary = "A file that concerns OpenCL holds the markers of a merge conflict",
    .explanation =
        "A parser reads only one side of a conflict, so the other would miss its edits. The groups that the file\n"
        "touches are kept until the conflict is resolved.\n",
    .apply = apply,
};
