/* Whether the syntax trees show everything that may give a host variable its value. A proof needs that. */
#ifndef PROOFS_ALIGNMENT_TRUST_H
#define PROOFS_ALIGNMENT_TRUST_H

#include "model/project.h"

/* What the questions below have learnt about a project. */
struct trust {
    GHashTable *hidden_words; /* the words in inactive #if branches */
    GHashTable *raw_records;  /* the names of records that may be filled as bytes */
};

bool all_writes_are_seen(struct project *project, const struct node *reference);
bool parameter_is_seen(const struct node *parameter); /* every mention of it */
bool all_callers_are_seen(struct project *project, const struct node *function);

#endif
