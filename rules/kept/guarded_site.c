#include "kept/blockers.h"

static void apply(struct pass *pass)
{
    FOR_EACH (struct group *, group, pass->project->settings->form == CHOOSE_GUARDED ? NULL : pass->plan->groups)
        FOR_EACH (const struct site *, site, group->form == FORM_GUARDED ? group->sites : NULL)
            if (!site->is_guarded)
                report_blockers(pass, group, site, first_blocker(group, site), "this site is guarded")
                    ->is_about_change = true;
}

const struct rule guarded_site = {
    .name = "guarded-site",
    .level = LEVEL_NOTE,
    .summary = "What stands between a guarded site and a view",
    .explanation =
        "A guarded site asks the driver for a sub-buffer as before, and makes a [view](view-form.md) only where the "
        "origin is refused. Runs that worked see the same objects, so it needs no proof, and it saves no time on a "
        "launch.\n"
        "\n"
        "The note lists the doubts, and the uses that need a real sub-buffer. At those uses a refused origin is still "
        "error -13; `clmigrate run --emulate` serves them. To get a view once the doubts are gone, change the call "
        "back "
        "to `clCreateSubBuffer` and run again.\n",
    .apply = apply,
};
