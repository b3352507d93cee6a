/* Tells all that stands in a site's way in one finding. */
#ifndef RULES_KEPT_BLOCKERS_H
#define RULES_KEPT_BLOCKERS_H

#include "rule.h"

/* The obstacle that decided a kept or guarded group's form; or, if that is another site's, one of this site's own. */
const struct obstacle *first_blocker(const struct group *group, const struct site *site);

struct finding *report_blockers(struct pass *pass, struct group *group, const struct site *site,
                                const struct obstacle *first, const char *opening);

#endif
