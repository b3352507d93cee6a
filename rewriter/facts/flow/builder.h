/* Turns the syntax tree into the constraint graph.
 *
 * frames.c makes the copies of functions; the files of expressions.h give each expression its cell; passing.c joins
 * arguments to parameters, and callbacks.c does so where the caller is not seen. Calls with no body to look at are
 * modelled by opencl_calls.c, standard_calls.c and foreign_calls.c. */
#ifndef FACTS_FLOW_BUILDER_H
#define FACTS_FLOW_BUILDER_H

#include "facts/flow/cells.h"

/* A frame with what only the analysis needs. */
struct frame_state {
    struct frame frame;
    GHashTable *cells;   /* symbol or node -> cell */
    GHashTable *returns; /* NODE_CALL or NODE_ASSIGN -> what it gives: for a reference, the address */
    GHashTable *callees; /* NODE_CALL -> frames */
    GPtrArray *callers;  /* struct occurrence */
    struct cell *result, *self, *extra_arguments;
    bool is_for_users; /* it only shows that a library's users may give other numbers and kernels than its own calls do
                        */
    unsigned depth;
    size_t spent; /* nodes copied below it */
};

static inline struct frame_state *state_of(const struct frame *frame)
{
    return (struct frame_state *)frame;
}

static inline struct occurrence beside(struct occurrence at, struct node *node)
{
    return (struct occurrence){node, at.frame};
}

unsigned handle_kinds(const struct type *type); /* KIND_BITs if it is an OpenCL handle or its class, else 0 */

struct frame *shared_frame(struct flow *flow, struct node *function);
struct frame *frame_for_call(struct flow *flow, struct node *function, struct occurrence call);
void walk_frame(struct flow *flow, struct frame *frame);
bool function_is_dead(struct flow *flow, const struct node *function);

struct cell *symbol_cell(struct flow *flow, struct frame *frame, const struct unit *unit, const struct symbol *symbol);
struct cell *evaluate(struct flow *flow, struct occurrence at);
struct cell *locate(struct flow *flow, struct occurrence at); /* the addresses of an lvalue or temporary */
struct cell *evaluate_as(struct flow *flow, struct occurrence at,
                         const struct type *target); /* located for a reference */
struct cell *function_cell(struct flow *flow, struct node *function);
struct cell *function_looked_up(struct flow *flow, const struct value *name);
struct cell *heap_block(struct flow *flow, struct occurrence at, struct cell *contents);

struct frame_state *call_enter(struct flow *flow, struct node *function,
                               struct occurrence call); /* NULL if done before */
struct cell *parameter_cell(struct flow *flow, struct frame_state *callee, const struct node *parameter);
bool call_is_standard(const struct node *call);
struct cell *call_result(struct flow *flow, struct occurrence call);
struct cell *call_receiver(struct flow *flow, struct occurrence call); /* its address */
void call_value(struct flow *flow, const struct value *callee, struct channel channel);

/* Gives whether the project has a constructor of that class for the arguments from `first` on. */
bool call_constructors(struct flow *flow, const struct type *record, struct occurrence call, unsigned first,
                       struct cell *self);

struct cell *all_arguments(struct flow *flow, struct occurrence call, unsigned first, bool with_pointees);
struct cell *offer_callbacks(struct flow *flow, struct occurrence call); /* what they get and give; NULL if none */
void call_back(struct flow *flow, struct node *function, struct channel channel);
void call_bound(struct flow *flow, const struct referent *bound, struct channel channel);

struct cell *model_opencl_call(struct flow *flow, struct occurrence call, const struct known_call *known);
struct cell *model_binding_call(struct flow *flow, struct occurrence call);
struct cell *model_standard_call(struct flow *flow, struct occurrence call);
bool is_pointer_like(const struct type *type); /* iterators, spans and smart pointers too */
struct cell *model_foreign_call(struct flow *flow, struct occurrence call);
bool is_c_library(const char *name);
/* holders.c */
bool type_is_holder(struct flow *flow, const struct type *type);
bool field_is_held(struct flow *flow, const struct symbol *field);
struct cell *locate_held_field(struct flow *flow, struct cell *objects, struct occurrence member);
struct cell *field_in_any(struct flow *flow, struct occurrence at,
                          const struct symbol *field);                                     /* one cell from now on */
struct cell *own_field_cell(struct flow *flow, struct cell *record, struct occurrence at); /* `at` names the field */
void follow_selection(struct flow *flow, struct channel channel, struct referent *value);
bool cell_takes_token(struct flow *flow, struct cell *cell, const struct referent *token);
bool settle_lost_accesses(struct flow *flow); /* whether some access had found no object */

struct cell *make_object(struct flow *flow, enum value_kind kind, struct occurrence call);

struct exit {
    struct escape escape;
    struct cell *cell;
    const struct type *type;
};

/* What is in the cell, behind it, or in the fields of the type leaves the analysed code. */
void add_exit(struct flow *flow, struct escape escape, struct cell *cell, const struct type *type);
void open_entry_points(struct flow *flow);
bool function_takes_handle(const struct node *function, enum value_kind kind);

/* Every value in a cell, and behind its pointers. */
void collect_reachable(const struct cell *cell, GHashTable *seen, GPtrArray *values);

#endif
