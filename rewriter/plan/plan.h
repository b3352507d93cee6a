/* Groups, the form that each takes, and the offsets that follow from that.
 *
 * Every group starts in the first form that the facts allow. The rules then try to write the plan; one that cannot
 * refuses, the group drops to its next form, and the rules run again. So what a form can do is decided in one place,
 * by the code that writes it. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "facts/flow/groups.h"

/* A parameter that has an offset, or is to get one. */
struct offset {
    struct kernel_parameter *parameter;
    int slot; /* the offset's index in the kernel's list */
    bool is_new;
    GPtrArray *groups; /* those that reach it and are not kept */
};

/* Who keeps the offset right at a setter whose parameter may have one. */
enum duty { DUTY_NONE, DUTY_DIRECT, DUTY_TWIN };

struct plan {
    struct project *project;
    GPtrArray *groups;
    GPtrArray *offsets;          /* by kernel, then by slot */
    GPtrArray *view_programs;    /* struct program: those where views may exist, so that calls need their twins */
    GPtrArray *guarded_programs; /* those of them in which every kernel object must start with its offsets at 0 */
    GPtrArray *shortfalls;       /* struct obstacle: why migrated code cannot be repaired */
    struct plan_state *state;
};

struct plan *plan_groups(struct project *project);

struct offset *plan_offset(const struct plan *plan, const struct kernel_parameter *parameter); /* or NULL */
int plan_argument_count(const struct plan *plan, const struct kernel *kernel);                 /* with its offsets */
struct group *plan_group_of(const struct plan *plan, const struct site *site);

/* DUTY_DIRECT: the direct rules see that the offset is set beside it. That holds for a direct group's setters, for
 * those that set an offset by hand already, and in programs without views. DUTY_TWIN: it must be a twin. */
enum duty plan_duty(const struct plan *plan, const struct binding *binding);

/* Refusals. Each takes effect when the rules have all run; plan_revise says whether any did. */
void plan_refuse_group(struct plan *plan, struct group *group, struct obstacle obstacle); /* drops one form */
void plan_keep_group(struct plan *plan, struct group *group, struct obstacle obstacle);   /* in no form */

/* The parameter cannot have a new offset. Groups that surely reach it are kept; where it is one candidate of
 * several, views go on without it and fall back to real sub-buffers there. */
void plan_refuse_offset(struct plan *plan, const struct kernel_parameter *parameter, struct obstacle obstacle);

/* The setter cannot do its duty. A direct duty passes to a twin; failing that, its parameters get no new offset. */
void plan_refuse_duty(struct plan *plan, const struct binding *binding, struct obstacle obstacle);

/* The program cannot have views: a call that needs its twin cannot get it. */
void plan_refuse_views(struct plan *plan, const struct program *program, struct obstacle obstacle);

bool plan_adds_views(const struct plan *plan, const struct program *program);

bool plan_is_refused(const struct plan *plan);
bool plan_revise(struct plan *plan);

#endif
