/* What the SVM rules share. */
#ifndef RULES_ORDER_SVM_H
#define RULES_ORDER_SVM_H

#include "proofs/ordering/order.h"
#include "proofs/ordering/spelling.h"
#include "rule.h"

/* The calls of clSVMAlloc (struct node), once for each place where one is written. */
GPtrArray *svm_allocations(struct pass *pass);

/* Whether a name is spelled, outside comments, in any file of a program that a unit is part of. */
bool program_spells(struct project *project, const struct unit *unit, const char *name);

/* Whether the program has a `main`, so that no unseen caller can have made a check that it lacks. */
bool is_whole_program(const struct unit *unit);

/* A queue with no location is the program's only one. */
struct spelling spell_queue(struct project *project, const struct object *queue, struct moment at);

/* Makes the host wait for the queue of an early free's cause before that free. False if it cannot be done safely. The
 * same wait from several findings is written once. */
bool finish_before_free(struct pass *pass, struct finding *finding, const struct hazard *hazard);

#endif
