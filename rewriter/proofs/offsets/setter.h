/* A setter of a kernel argument, seen through its wrappers and macros: whether another can be written beside it. */
#ifndef PROOFS_OFFSETS_SETTER_H
#define PROOFS_OFFSETS_SETTER_H

#include "edit/statement.h"
#include "facts/flow/sites.h"

/* A binding as one of the calls on its way sees it: the OpenCL call itself, or the call of a wrapper around it. */
struct setter {
    const struct binding *binding;
    struct node *call;
    const struct frame *frame;                  /* that `call` is in */
    unsigned depth;                             /* wrappers between `call` and the OpenCL call */
    struct node *kernel, *index, *size, *value; /* arguments of `call`; NULL for what it is not given */
    bool takes_address;                         /* `value` points at the kernel's argument */
    bool is_generic;                            /* it could set an offset as well as a buffer */
    bool checks;                                /* one of those wrappers looks at the status */
    enum success success;
};

struct setter setter_of(const struct binding *binding);

/* Moves out to the call of the wrapper around it. False if there is no one call, or if the wrapper may leave the
 * argument unset or does more than set and check: it may launch, or hold a lock that the offset must be under too. */
bool setter_lift(struct project *project, struct setter *setter);

/* The buffer that it is given, without `&`; NULL if it is only given a pointer. */
struct node *setter_buffer(const struct setter *setter);

/* The call as it is written, or the macro invocation that makes it. */
struct span setter_text(const struct setter *setter);

/* What the function or macros around a call do besides making it. */
struct surroundings {
    bool acts;   /* they call or may skip something, so nothing outside them runs straight after the call */
    bool stores; /* they change something, so they cannot run twice */
    bool checks;
};

struct surroundings macros_around(struct project *project, const struct node *call);

/* The bindings that go through the same written calls, so that what is written beside one runs for all. */
GPtrArray *setter_companions(struct project *project, const struct setter *setter);

/* What the call that a frame serves gives to a parameter that holds a handle and that the function never changes. */
struct node *handle_passed(struct project *project, const struct frame *frame, const struct node *node);

#endif
