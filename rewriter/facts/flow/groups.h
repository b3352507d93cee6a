/* Groups: sites whose slices meet in one call, and so take one form. */
#ifndef FACTS_FLOW_GROUPS_H
#define FACTS_FLOW_GROUPS_H

#include "facts/flow/sites.h"

/* In the order in which they are tried. */
enum form { FORM_DIRECT, FORM_VIEW, FORM_GUARDED, FORM_KEPT };

/* A use that only an object of the driver can serve. The guarded form turns a view into a sub-buffer there. */
struct real_use {
    struct occurrence at;        /* the expression that holds the slice or leads to it, or the public NODE_FUNCTION */
    const struct escape *escape; /* how it leaves the project; NULL for an argument of a known call */
    struct obstacle *why;
};

struct group {
    GPtrArray *sites;
    GPtrArray *uses, *bindings; /* of all its sites */
    GPtrArray *parameters; /* struct kernel_parameter: the __global ones that it may reach, and those tied to them */
    GPtrArray *programs;
    bool is_migrated; /* its sites are views or guarded already, so it only needs repairs */

    /* Set by the plan. */
    enum form form;
    bool is_suppressed;          /* kept because the user says so */
    struct obstacle *not_direct; /* why it is past that form */
    GPtrArray *doubts;           /* struct obstacle: all that stands between it and a view; if it is kept, that too */
    GPtrArray *real_uses;
    struct obstacle *obstacle; /* why it is kept */
};

GPtrArray *gather_groups(struct project *project);

/* Whether its handles may be views at run time, so that the calls which they reach need their twins. */
static inline bool group_has_views(const struct group *group)
{
    return group->form == FORM_VIEW || group->form == FORM_GUARDED;
}

#endif
