/* What the files of this folder share. forms.c settles each group's form; plan.c derives the offsets, duties and view
 * programs from the forms; revise.c takes refusals. The state only ever grows, so planning again always ends. */
#ifndef PLAN_STATE_H
#define PLAN_STATE_H

#include "plan/plan.h"

struct plan_state {
    GHashTable *no_offset;  /* parameter -> obstacles */
    GHashTable *no_views;   /* program -> obstacle */
    GHashTable *not_direct; /* binding -> obstacle: its duty has passed to a twin */
    GHashTable *no_duty;    /* binding -> obstacle */
    GPtrArray *refusals;    /* of groups, not yet in effect */
    GPtrArray *duty_refusals;
    bool has_news;

    GHashTable *compared; /* group -> the form that its siblings were last told of */
    GHashTable *groups;   /* site or binding -> group */
    GPtrArray *migrated_programs;

    GHashTable *offsets; /* parameter -> offset */
};

void start_group(struct plan *plan, struct group *group);
void settle_forms(struct plan *plan); /* in the light of the parameters and programs that are refused */
void derive_plan(struct plan *plan);

/* Rules out the forms before `next`, if there is an obstacle. */
void drop_group(struct plan *plan, struct group *group, enum form next, struct obstacle *obstacle);

void refuse_parameter(struct plan *plan, const struct kernel_parameter *parameter, struct obstacle *obstacle);
void ask_gate(struct plan *plan, const struct kernel_parameter *parameter);

/* gain.c */
struct obstacle *why_no_views(struct project *project, const struct group *group);
bool guarded_form_gains(const struct plan *plan, const struct group *group);
struct obstacle *why_no_gain(const struct plan *plan, const struct group *group);

#endif
