/* Where slices are made and used, and which kernel parameter each setter means. */
#ifndef FACTS_FLOW_SITES_H
#define FACTS_FLOW_SITES_H

#include "facts/flow/flow.h"
#include "model/kernel.h"
#include "model/token.h"

/* One spelling of a call that creates a sub-buffer or a view. */
struct site {
    struct span at;      /* the callee's token */
    bool is_view;        /* it is migrated already */
    bool is_guarded;     /* and asks the driver first */
    GPtrArray *calls;    /* NODE_CALL: one for each unit, macro expansion and instantiation; none if it is not parsed */
    GPtrArray *values;   /* struct value */
    GPtrArray *uses;     /* struct use */
    GPtrArray *bindings; /* struct binding: the setters that may be given its slices */
};

/* An argument of a known call or library, other than a kernel argument, that may be a site's slice. */
struct use {
    struct node *call, *argument;
    struct frame *frame;
    const struct known_call *known; /* NULL for a library that takes offsets */
    enum role role;
};

/* One kernel argument being set, in one frame. A functor's call has one for each argument. */
struct binding {
    struct node *call;
    struct frame *frame;
    struct node *argument;   /* the ROLE_VALUE or ROLE_OBJECT argument */
    int index;               /* -1 if it is not known */
    const GPtrArray *values; /* struct value: what the kernel may be given */
    GPtrArray *kernels;      /* struct kernel: every candidate */
    GPtrArray *parameters;   /* struct kernel_parameter: every candidate */
    bool is_exact;           /* one kernel name and one index, so the parameters differ only as copies or variants */
    bool may_be_memory;      /* false when the argument's type shows a scalar, or local memory */
    bool is_memory;          /* its type shows a buffer */
    bool may_be_binary;      /* the kernel may come from a stored binary, which may be older than its text */
    const char *unseen;      /* why the kernel may be one whose text is not known, or NULL */
    struct span unseen_at;
    const char *missing; /* the kernel's name, if its program's text was found and lacks it; `unseen` is set too */
};

/* Fill project->bindings, then project->sites, both in source order. Sites are found by token, so none is missed. */
void find_bindings(struct project *project);
void find_sites(struct project *project);

/* The kernels (struct kernel) that a handle, cl::Kernel or functor may be. */
GPtrArray *kernels_of(struct project *project, const struct frame *frame, const struct node *handle);

const GPtrArray *kernels_made_as(struct project *project, const struct value *value); /* NULL unless a VALUE_KERNEL */

/* The bindings that may set a parameter. */
const GPtrArray *bindings_of(struct project *project, const struct kernel_parameter *parameter);

/* By spelling alone: a name that is called and not declared there, and a call that creates a sub-buffer. */
bool token_is_called(const struct token *name);

struct site *site_of(struct project *project, const struct value *slice);

#endif
