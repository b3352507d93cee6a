/* Walking and asking about the syntax tree. Questions about a node accept NULL. */
#ifndef MODEL_NODE_H
#define MODEL_NODE_H

#include "model/tree.h"

static inline bool node_is(const struct node *node, enum node_kind kind)
{
    return node && node->kind == kind;
}

/* Pre-order, without recursion. `node_after` steps over a node's children. */
struct node *node_next(const struct node *node, const struct node *root);
struct node *node_after(const struct node *node, const struct node *root);
#define FOR_EACH_NODE(item, root) for (struct node *item = (struct node *)(root); item; (item) = node_next(item, root))

struct node *node_child(const struct node *node, unsigned index); /* NULL if there is none */
unsigned node_position(const struct node *node);                  /* among its parent's children */
struct node *node_unparen(const struct node *node);
struct node *node_bare(const struct node *node);       /* without parentheses and casts */
struct node *node_user(const struct node *node);       /* the nearest ancestor that is neither of those */
struct node *node_function(const struct node *node);   /* the NODE_FUNCTION around it, or NULL */
struct node *node_statement(const struct node *node);  /* the innermost statement that is or holds it */
struct symbol *node_variable(const struct node *node); /* the variable that it names, bare, or NULL */
struct node *node_selection(const struct node *node);  /* the largest lvalue that is a part of it: `x.f[i]` for x */
struct node *node_address_of(const struct node *node); /* x for a bare &x, else NULL */

bool node_is_statement(const struct node *node); /* by its position, so expressions too */
bool node_is_null(const struct node *node);      /* the constant 0, under any casts */
bool node_is_step(const struct node *node);      /* ++ or -- */
bool node_within(const struct node *node, const struct node *ancestor);
bool node_is_evaluated(const struct node *node);     /* not under sizeof */
bool node_has_effects(const struct node *node);      /* holds a call, an assignment or the like */
bool node_may_be_written(const struct node *lvalue); /* assigned, stepped, or given away by address or reference */
bool nodes_alike(const struct node *a, const struct node *b); /* the same expression, but for parentheses */
struct span node_place(const struct node *node);              /* where a message about it should point */

unsigned call_argument_count(const struct node *call);
struct node *call_argument_at(const struct node *call, unsigned index);
bool call_has_receiver(const struct node *call);
struct type *call_parameter_type(const struct node *call, unsigned argument); /* NULL for a receiver or `...` */
unsigned function_parameter_count(const struct node *function);
bool function_is_main(const struct node *function);      /* or an entry point of Windows */
struct node *function_body(const struct node *function); /* NULL in a prototype */

struct type *type_referent(const struct type *type);              /* without a reference */
bool type_is_handle(const struct type *type, const char *record); /* ("_cl_mem") */
bool type_is_class(const struct type *type, const char *name);    /* ("cl::Buffer"), or derived from it */
bool type_is_closure(const struct type *type);
bool type_is_memory(const struct type *type); /* cl_mem, cl::Memory and its kin, or clm::View */

bool unit_skips(const struct unit *unit, struct span span); /* it lies in an inactive branch */
/* The first declaration that C89 would refuse, as it follows a statement or starts a loop; or NULL. */
const struct node *unit_late_declaration(const struct unit *unit);
bool unit_declares_first(const struct unit *unit); /* it is C, and has none */
unsigned unit_error_count(const struct unit *unit);

/* The first missing header, or else the first error in a source, which may be NULL, or else the first error. */
const struct diagnostic *unit_main_error(const struct unit *unit, const struct source *preferred);

struct unit *unit_base(const struct unit *unit); /* the one among the project's hosts that it is, or is a build of */

#endif
