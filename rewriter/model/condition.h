/* What the condition of an #if asks of the macros that it names.
 *
 * A macro's body is not looked at, so these only propose: the parse with the flags shows what they really do. */
#ifndef MODEL_CONDITION_H
#define MODEL_CONDITION_H

#include "model/answer.h"
#include "model/directive.h"

/* The macros that no flag can change. `state` says VERDICT_YES for one that is defined, to something other than 0,
 * VERDICT_NO for one that is not defined, and VERDICT_UNKNOWN for one that is free. NULL leaves all of them free. */
struct fixed_macros {
    enum verdict (*state)(const char *name, const void *context); /* the name is interned */
    const void *context;
};

/* One -D or -U. */
struct macro_switch {
    const char *name;  /* interned */
    const char *value; /* NULL for -U. Where there is a choice it is odd, so that it makes nothing look aligned. */
    bool takes_any_value;
};

/* Whether a branch's own condition holds whatever the free macros are. An #else's does. */
struct answer condition_holds(const struct branch *branch, const struct fixed_macros *fixed);

/* The switches (struct macro_switch) that would have a branch taken: its condition and those of the branches around
 * it hold, and those of the branches before each do not. Include guards ask for nothing, nor does a test that no flag
 * decides, such as __has_include. NULL if none were found, as under `#if 0`. */
GPtrArray *branch_switches(struct arena *arena, const struct branch *branch, const struct fixed_macros *fixed);
GPtrArray *joint_switches(struct arena *arena, const GPtrArray *branches, const struct fixed_macros *fixed); /* all */

/* Whether no build takes both: they belong to one conditional, or no value of some one macro meets their conditions. */
bool branches_exclude_each_other(const struct branch *a, const struct branch *b);

const char *switch_flag(struct arena *arena, const struct macro_switch *choice); /* "-DN=3", "-UN" */

#endif
