/* From the hazards of proofs/ordering to findings. */
#ifndef RULES_ORDER_HAZARDS_H
#define RULES_ORDER_HAZARDS_H

#include "proofs/ordering/hazard.h"
#include "rule.h"

/* As hazards_of; but none, and no search, if the running rule is not selected. */
const GPtrArray *hazards_for(struct pass *pass, enum hazard_kind kind);

/* Hazards whose cause, or whose effect, is written in one place: a header's code is met once for each includer, and a
 * helper's once for each chain of calls. Gives a list of lists, in the order of their first hazards. */
GPtrArray *hazards_by_cause(struct arena *arena, const GPtrArray *hazards);
GPtrArray *hazards_by_effect(struct arena *arena, const GPtrArray *hazards);

/* Those whose cause, or whose effect, is one call in the function that leads to both cause and effect. */
GPtrArray *hazards_by_caller(struct arena *arena, const GPtrArray *hazards);
GPtrArray *hazards_by_access(struct arena *arena, const GPtrArray *hazards);

/* Reports a hazard where its effect is seen from that function. The texts say what happens at each end. */
struct finding *report_effect(struct pass *pass, const struct hazard *hazard, const char *message,
                              const char *at_effect, const char *at_cause);

/* A mistake that is reported and not fixed. */
struct mistake {
    enum hazard_kind kind;
    const char *(*describe)(struct pass *pass, const struct hazard *hazard);
    const char *at_effect, *at_cause, *advice;
};

/* One finding for each group of hazards_by_caller. */
void report_mistakes(struct pass *pass, const struct mistake *mistake);

/* The first that is certain, else the first. */
struct hazard *hazard_to_show(const GPtrArray *hazards);

/* Makes a finding a note if its hazard is only suspected. Returns the finding. */
struct finding *weigh(struct finding *finding, const struct hazard *hazard);

/* Adds a moment to a finding's chain, with the calls that lead to it from the code that it shares with `other`. */
void chain_moment(struct finding *finding, struct moment moment, struct moment other, const char *text);

/* Adds why a fix failed the insertion test, if it did. */
void chain_refusal(struct finding *finding, struct doubt doubt);

/* An expression in backquotes as the caller wrote it, if it is short and plain; else `fallback`. */
const char *quote(struct pass *pass, const struct node *expression, const char *fallback);

/* The buffer or the SVM pointer of a map or an unmap, and the pointer of a host access, as `quote` gives them. A
 * parameter goes by its argument, out to the function that leads to `other` too. */
const char *quote_memory(struct pass *pass, struct moment command, struct moment other);
const char *quote_accessed(struct pass *pass, struct moment access, struct moment other);

/* "a kernel", "a transfer" and so on. */
const char *command_noun(const struct node *call);

#endif
