/* What the files of this folder share: the tables of one analysis, and the way that a question is put. */
#ifndef PROOFS_ORDERING_ORDERING_H
#define PROOFS_ORDERING_ORDERING_H

#include "proofs/ordering/order.h"

enum { MAX_CALLERS_DEEP = 8 };

struct ordering {
    GPtrArray *hazards;    /* of all kinds, as they were found */
    GPtrArray *setters;    /* filled by usage.c on demand */
    GPtrArray *families;   /* those that distinct.c has judged */
    struct family *family; /* the one that it is judging, or NULL */
    uint64_t stations;     /* the work of all walks so far */
    bool has_mappings;     /* the project maps memory or allocates SVM */
};

struct hazard *add_hazard(struct project *project, enum hazard_kind kind, struct moment cause, struct moment effect);

/* A question about what follows a node. It adds hazards, and returns whether a walk left the outermost function of the
 * moment's chain. If so its hazards are dropped and it is asked again for each caller, unless `is_final`. */
typedef bool question_function(struct project *project, struct moment start, bool is_final);
void ask_in_each_context(struct project *project, struct node *node, question_function *question);

void find_unmap_hazards(struct project *project);
void find_map_hazards(struct project *project);
void find_svm_hazards(struct project *project);

#endif
