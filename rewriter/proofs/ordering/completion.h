/* Follows one command until the host knows that it is complete, and tells which later commands are held behind it.
 *
 * The host knows after clFinish on its queue, or after a wait or a blocking call for it or for anything that is held
 * behind it. A command is held by its wait list, by a barrier, or by an in-order queue. */
#ifndef PROOFS_ORDERING_COMPLETION_H
#define PROOFS_ORDERING_COMPLETION_H

#include "proofs/ordering/command.h"
#include "proofs/ordering/inquiry.h"

enum hold {
    HOLD_NONE,
    HOLD_BY_QUEUE, /* only because it is on the first command's queue, which is in order */
    HOLD_STATED,
};

enum { WATCH_MEMORY, WATCH_QUEUE, MAX_FOLLOWERS = 63 };

/* What to do about a later command. */
enum response { RESPONSE_GO_ON, RESPONSE_HOLD, RESPONSE_STOP }; /* HOLD: go on as if a fix had held it back */

struct completion {
    struct walk walk;
    const struct command *first;
    bool trusts_unknown_queues; /* to be in order */

    /* Both are optional, and are called only while the first command may be incomplete. */
    enum response (*on_command)(struct completion *completion, const struct command *command, enum hold hold,
                                struct path *path);
    bool (*on_host)(struct completion *completion, struct moment at, const struct action *action, struct path *path);

    GPtrArray *waits; /* if not NULL, receives the host waits (struct command) at which paths ended */

    /* The commands that are held behind the first, which is the first of them; a path's facts say which it has met. */
    struct follower_command {
        const struct command *command;
        bool holds_queue; /* everything later on its queue is held too */
    } followers[MAX_FOLLOWERS];
    unsigned follower_count;
};

/* Visitors put a `struct completion` first in a struct of their own, and may keep their own phase in the paths.
 * `memory` is what WATCH_MEMORY watches. */
void follow_to_completion(struct inquiry *inquiry, struct completion *completion, const struct object *memory);

/* Whether a command is on another queue than the first. Two elements of an array of queues are taken for different
 * ones only if `is_same_memory`: with a buffer of its own each, a loop over devices is no hazard. */
bool is_on_other_queue(const struct completion *completion, const struct command *command, const struct path *path,
                       bool is_same_memory);

/* Follows it in its own chain of calls alone. */
G_GNUC_WARN_UNUSED_RESULT struct answer follow_once(struct project *project, struct completion *completion,
                                                    const struct object *memory);

#endif
