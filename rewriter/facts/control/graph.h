/* A function's graph in the making. It is built in one walk of the tree.
 *
 * The builder's `at` is the point that was reached last. After a jump it is a fresh point that nothing leads to, so
 * dead code needs no special case. */
#ifndef FACTS_CONTROL_GRAPH_H
#define FACTS_CONTROL_GRAPH_H

#include "facts/control/control.h"

/* Where jumps go from the code that is being walked. */
struct targets {
    struct point *on_break, *on_continue;
    struct point *on_throw; /* NULL outside `try` */
    struct point *dispatch; /* of the innermost switch */
    bool *has_default;
    unsigned kept_on_break, kept_on_continue; /* how many of the live locals outlast the jump */
};

struct builder {
    struct project *project;
    struct control *control;
    struct point *at;
    struct targets targets;
    GPtrArray *live;         /* NODE_VARIABLE: the locals in scope that have a destructor */
    GHashTable *labels;      /* struct symbol -> struct point */
    struct point *any_label; /* where a computed goto leads */
};

/* graph.c */
struct point *add_point(struct control *control, enum point_kind kind, struct node *node);
struct point *add_join(struct builder *builder);
void link_points(struct builder *builder, struct point *from, struct point *to);
void add_other_way(struct builder *builder, struct point *from, struct point *to); /* `to` may be NULL */
void go_on(struct builder *builder, struct point *point);
void complete_node(struct builder *builder, struct node *node);

/* constructs.c; accepts NULL */
void evaluate_node(struct builder *builder, struct node *node);

/* other_builds.c */
bool may_be_left_out(const struct node *statement); /* it stands under an #if that its parent does not */
void evaluate_statements(struct builder *builder, struct node *block);
void evaluate_unseen(struct builder *builder, struct node *unseen);

#endif
