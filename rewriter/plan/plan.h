/* Groups, the form that each takes, and the offsets that follow from that.
 *
 * Every group takes the first form that the facts and the proofs allow. If its edits then fail, the driver revises the
 * plan: the group drops to a later form, and the rules run again. */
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

bool plan_adds_views(const struct plan *plan, const struct program *program);

#endif
