/* What the driver tells a plan when edits cannot be spelled, conflict, or fail the check of the result. */
#ifndef PLAN_REVISE_H
#define PLAN_REVISE_H

#include "plan/plan.h"

/* Refusals. Each takes effect when the rules have all run; plan_revise says whether any did. */
void plan_refuse_group(struct plan *plan, struct group *group, struct obstacle obstacle); /* its edits fail */
void plan_keep_group(struct plan *plan, struct group *group, struct obstacle obstacle);   /* in no form */

/* The parameter cannot have a new offset. Groups that surely reach it give it real sub-buffers. */
void plan_refuse_offset(struct plan *plan, const struct kernel_parameter *parameter, struct obstacle obstacle);

/* The setter cannot do its duty. A direct duty passes to a twin; failing that, its parameters get no new offset. */
void plan_refuse_duty(struct plan *plan, const struct binding *binding, struct obstacle obstacle);

/* The program cannot have views: a call that needs its twin cannot get it. */
void plan_refuse_views(struct plan *plan, const struct program *program, struct obstacle obstacle);

bool plan_is_refused(const struct plan *plan);
bool plan_revise(struct plan *plan);

#endif
