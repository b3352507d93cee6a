/* The one fix that orders an unmap before all its consumers. The unmap rules share it: an unmap is reported by
 * the rule for the worst of its hazards, and the fix covers the lesser ones too. */
#ifndef RULES_ORDER_UNMAP_FIX_H
#define RULES_ORDER_UNMAP_FIX_H

#include "order/hazards.h"

struct unordered_unmap {
    struct hazard *worst;
    GPtrArray *hazards; /* those that a fix must cure */
};

/* The unmaps (struct unordered_unmap) whose worst hazard is of a kind, as --barriers counts them. */
GPtrArray *unordered_unmaps(struct pass *pass, enum hazard_kind kind);

/* Adds the consumer to the finding's chain, and gives it its edits; or, where there is no safe fix, advice. */
void order_unmap(struct pass *pass, struct finding *finding, const struct unordered_unmap *unmap);

#endif
