/* What the SVM rules share. */
#ifndef RULES_ORDER_SVM_H
#define RULES_ORDER_SVM_H

#include "proofs/insertion/naming.h"
#include "proofs/ordering/hazard.h"
#include "rule.h"

/* The calls of clSVMAlloc (struct node), once for each place where one is written. */
GPtrArray *svm_allocations(struct pass *pass);

/* A queue with no location is the program's only one. */
struct naming spell_queue(struct project *project, const struct object *queue, struct moment at);

/* Makes the host wait for the queue of an early free's cause before that free. False if it cannot be done safely. The
 * same wait from several findings is written once. */
bool finish_before_free(struct pass *pass, struct finding *finding, const struct hazard *hazard);

#endif
