/* Writes the calls that are to follow an unmap, and the event that they wait for.
 *
 * The unmap's status still reaches whoever checked it. The calls run only if it succeeded, and an event that is made
 * for them is released. Use: sequel_begin, sequel_take_event if need be, any number of sequel_add, sequel_write. */
#ifndef RULES_ORDER_SEQUEL_H
#define RULES_ORDER_SEQUEL_H

#include "edit/statement.h"
#include "rule.h"

enum { MAX_SEQUEL_CALLS = 8 };

struct sequel {
    struct pass *pass;
    struct finding *finding;
    const struct node *unmap;
    struct statement statement;

    /* Set by sequel_take_event. */
    const char *wait_list;         /* as the arguments of a call: "1, &unmapped", or "&unmapped" in the bindings */
    const char *host_wait;         /* a call that waits for it */
    const char *own_event;         /* a cl_event of the sequel's own, or NULL */
    const char *opening, *closing; /* statements before and after the calls, or NULL */

    const char *calls[MAX_SEQUEL_CALLS];
    unsigned call_count;
};

struct sequel sequel_begin(struct pass *pass, struct finding *finding, const struct node *unmap);

/* Uses the event that the unmap has, or gives it one. False if its event argument cannot be reached. */
bool sequel_take_event(struct sequel *sequel);
bool sequel_can_take_event(const struct node *unmap);

void sequel_add(struct sequel *sequel, const char *call);

/* False if the unmap stands where nothing can follow it; the finding's edits are then incomplete. */
bool sequel_write(struct sequel *sequel);

/* Whether the unmap's own statement leaves when it fails, or throws as the bindings do. */
bool sequel_is_checked(const struct sequel *sequel);

/* Whether its statement may run without it, as `mapped && unmap` does. */
bool sequel_may_be_skipped(const struct sequel *sequel);

/* Statements that are to run only if the unmap has made the sequel's own event. */
const char *sequel_if_made(const struct sequel *sequel, const char *text);

/* Writes an argument that may have been left to its default, with the defaults before it. */
void write_argument(struct finding *finding, const struct node *argument, const char *text);

#endif
