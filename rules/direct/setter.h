/* Writes the call that sets an offset, beside the one that sets its buffer. */
#ifndef DIRECT_SETTER_H
#define DIRECT_SETTER_H

#include "edit/statement.h"
#include "plan/revise.h"
#include "proofs/offsets/pairing.h"
#include "rule.h"

/* A binding as one of the calls on its way sees it: the OpenCL call itself, or the call of a wrapper around it. */
struct setter {
    const struct binding *binding;
    struct node *call;
    const struct frame *frame;                  /* that `call` is in */
    unsigned depth;                             /* wrappers between `call` and the OpenCL call */
    struct node *kernel, *index, *size, *value; /* arguments of `call`; NULL for what it is not given */
    bool takes_address;                         /* `value` points at the kernel's argument */
    bool is_generic;                            /* it could set an offset as well as a buffer */
    enum success success;
};

struct pairing *pass_pairing(struct pass *pass);

struct setter setter_of(const struct binding *binding);

/* Moves out to the call of the wrapper around it. False if there is no one call, or if the wrapper may launch or may
 * leave the argument unset. */
bool setter_lift(struct pass *pass, struct setter *setter);

/* The buffer that it is given, without `&`; NULL if it is only given a pointer. */
struct node *setter_buffer(const struct setter *setter);

/* The slot of the offset that goes with a binding; -1, with `*why`, unless every kernel that it may set agrees. */
int setter_slot(const struct plan *plan, const struct binding *binding, const char **why);

/* The bindings that go through the same written calls, so that what is written beside one runs for all. */
GPtrArray *setter_companions(struct pass *pass, const struct setter *setter);

/* Sets the slot to a variable, or to 0 if that is NULL. Returns NULL, or a clause that says why it cannot. */
const char *setter_follow(struct pass *pass, struct finding *finding, const struct setter *setter, int slot,
                          const char *variable);

/* A setter that is in no syntax tree, such as one in an inactive branch, and that may set a binding's parameter. */
struct span setter_hidden(struct pass *pass, const struct binding *binding);

#endif
