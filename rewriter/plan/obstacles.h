/* What the facts alone say against migrating. Each search gives the first obstacle that it finds, or NULL. */
#ifndef PLAN_OBSTACLES_H
#define PLAN_OBSTACLES_H

#include "plan/plan.h"
#include "proofs/offsets/pairing.h"

const char *callee_name(const struct node *call);

/* Adds the chain from a site of the group to a node that its slice reaches. */
struct obstacle *obstacle_trace(struct project *project, struct obstacle *obstacle, const struct group *group,
                                struct occurrence to);

struct obstacle *blocks_every_form(struct project *project, const struct group *group);
struct obstacle *blocks_direct_form(struct project *project, const struct group *group);
struct obstacle *blocks_view_form(struct project *project, const struct pairing *pairing, const struct group *group);

/* Code that no syntax tree shows: inactive branches, and files or statements that did not parse. */
struct obstacle *hidden_use(struct project *project, const struct group *group);

struct obstacle *unparsed_site(struct project *project, const struct site *site);

struct obstacle *recovers_from_failure(struct project *project, const struct site *site);

/* A parent and its sub-buffer may not be in use at once, so what may overlap a kept slice in time is kept too. */
struct obstacle *overlaps_kept(struct project *project, const struct group *group, const struct group *kept);

#endif
