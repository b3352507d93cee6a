/* A question about what follows one node, put in as many chains of calls as it takes.
 *
 * It is first asked within the node's own function. Where a walk runs off the outermost function, its findings are
 * dropped and it is asked again for each caller. Each inquiry has a budget of its own. */
#ifndef PROOFS_ORDERING_INQUIRY_H
#define PROOFS_ORDERING_INQUIRY_H

#include "proofs/ordering/hazard.h"
#include "proofs/ordering/walk.h"

/* Askers that need more put one first in a struct of their own. */
struct inquiry {
    struct project *project;
    void (*ask)(struct inquiry *inquiry, struct moment start);
    GPtrArray *hazards; /* receives struct hazard; may be NULL if `ask` adds none */
    bool is_thorough;   /* it goes into and out of dispatches */
    bool stays_near;    /* its budget is a small one */

    /* For `ask` to read. */
    bool is_final; /* the chain will get no longer */

    /* For `ask` to set. */
    bool needs_callers;
    bool is_settled; /* nothing more need be asked */

    struct answer is_complete;
    unsigned steps_left; /* for the present frame */
    size_t steps_spent;  /* on all its walks */
};

/* Whether every path was followed, in every chain. A node that nothing reaches has none. */
G_GNUC_WARN_UNUSED_RESULT struct answer inquire(struct inquiry *inquiry, const struct node *node);

/* For a question whose doubts only cost findings: they are told under --verbose. */
void inquire_for_hazards(struct project *project, const struct node *node,
                         void (*ask)(struct inquiry *inquiry, struct moment start), GPtrArray *hazards);

/* Walks on the inquiry's budget. The inquiry takes over the walk's answer, and its need for callers. */
void inquiry_walk(struct inquiry *inquiry, struct walk *walk);

/* It is certain, until the caller says otherwise. */
struct hazard *add_hazard(struct inquiry *inquiry, enum hazard_kind kind, struct moment cause, struct moment effect);

#endif
