/* What the files of this folder share: the tables of one analysis, and the way that a question is put. */
#ifndef ANALYSIS_ORDERING_H
#define ANALYSIS_ORDERING_H

#include "analysis/order/order.h"

enum { MAX_CALLERS_DEEP = 8 };

struct ordering {
    struct project *project;
    struct arena *arena;
    GHashTable *memory;    /* see `remembered` */
    GPtrArray *hazards;    /* of all kinds, as they were found */
    GPtrArray *setters;    /* filled by usage.c on demand */
    GPtrArray *families;   /* those that distinct.c has judged */
    struct family *family; /* the one that it is judging, or NULL */
    uint64_t stations;     /* the work of all walks so far */
    bool has_mappings;     /* the project maps memory or allocates SVM */
};

/* Names one remembered answer. `question` is the address of something that belongs to whoever asks. */
struct key {
    const void *question, *first, *second;
    int64_t number;
};

GHashTable *key_table_new(void);

/* Where an answer is kept; it holds NULL at first. */
void **remembered(struct ordering *ordering, struct key key);

struct hazard *add_hazard(struct ordering *ordering, enum hazard_kind kind, struct moment cause, struct moment effect);

/* A question about what follows a node. It adds hazards, and returns whether a walk left the outermost function of the
 * moment's chain. If so its hazards are dropped and it is asked again for each caller, unless `is_final`. */
typedef bool question_function(struct ordering *ordering, struct moment start, bool is_final);
void ask_in_each_context(struct ordering *ordering, struct node *node, question_function *question);

void find_unmap_hazards(struct ordering *ordering);
void find_map_hazards(struct ordering *ordering);
void find_svm_hazards(struct ordering *ordering);

#endif
