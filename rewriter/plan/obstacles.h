/* What the facts say against each form of a group, before any edit is tried. */
#ifndef PLAN_OBSTACLES_H
#define PLAN_OBSTACLES_H

#include "facts/flow/groups.h"

/* An obstacle rules out the forms before `first_form`. */
struct objection {
    struct obstacle *obstacle;
    enum form first_form;
};

struct hearing {
    struct project *project;
    struct group *group;
    const struct site *site; /* whose slices are being followed; NULL for what concerns the whole group */
    GArray *objections;
    bool is_merged; /* the exit that is being heard is reached only through merged memory */
};

/* Adds an objection, which the site's slices meet at `at` if that has a node. */
void object_to(struct hearing *hearing, enum form first_form, struct obstacle *obstacle, struct occurrence at);

/* All that stands against a group's forms (struct objection); the caller frees it. Fills the group's real uses. */
GArray *hear_objections(struct project *project, struct group *group);

/* Whether a setter's kernel comes from a binary that the project does not make, so that no new text reaches it. */
bool comes_from_foreign_binary(struct project *project, const struct binding *binding);

/* unseen_uses.c: code that no syntax tree shows. */
void hear_unseen_use(struct hearing *hearing, const struct escape *escape);
void hear_unseen_setters(struct hearing *hearing);
struct obstacle *unparsed_site(struct project *project, const struct site *site);

/* gain.c: whether a use follows every creation of one of a site's slices. */
bool follows_creation(struct project *project, const struct site *site, struct occurrence use);

/* wrappers.c */
void hear_wrappers(struct hearing *hearing);

/* recovery.c */
struct obstacle *recovers_from_failure(struct project *project, const struct site *site);

/* siblings.c: a parent and its sub-buffer may not be in use at once, so what may overlap a real one stays real too. */
struct obstacle *overlaps_real_slice(struct project *project, const struct group *group, const struct group *real);

/* siblings.c: a launch still fails if another of its slices, cut at the same origin, is kept. */
struct obstacle *fails_with_kept(struct project *project, const struct group *group, const struct group *kept);

#endif
