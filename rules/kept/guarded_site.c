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
        "A [guarded](view-form.md) site is a sub-buffer as before, and a view only where the driver refuses\n"
        "its origin. At a use that needs a real sub-buffer, that is still error -13. Once the doubts are\n"
        "gone, change the call back to `clCreateSubBuffer` and run again to get a view.\n",
    .apply = apply,
};
