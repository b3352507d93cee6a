/* Shared by the files that give an expression its cell. */
#ifndef FACTS_FLOW_EXPRESSIONS_H
#define FACTS_FLOW_EXPRESSIONS_H

#include "facts/flow/builder.h"

static inline const struct type *type_of(const struct node *node)
{
    return type_referent(node->type);
}

static inline bool has_kind(const struct node *node, enum type_kind kind)
{
    return node && node->type && type_of(node)->kind == kind;
}

static inline struct occurrence child(struct occurrence at, unsigned index)
{
    return beside(at, node_child(at.node, index));
}

/* lvalues.c */
struct cell *own_cell(struct flow *flow, struct occurrence at);          /* of the symbol that a node names */
struct cell *locate_object(struct flow *flow, struct occurrence object); /* which may be given by a pointer */
bool is_collapsed(const struct symbol *field);                           /* it shares its record's cell */
bool returns_reference(const struct node *call);

/* named_values.c */
struct cell *constant_cell(struct flow *flow, const void *key, enum value_kind kind, struct node *origin);
struct cell *evaluate_string(struct flow *flow, struct node *string);
struct cell *evaluate_function(struct flow *flow, struct occurrence at);

/* unfollowed.c */
struct cell *evaluate_unknown(struct flow *flow, struct occurrence at);
void expose_to_unseen(struct flow *flow, struct occurrence at);

#endif
