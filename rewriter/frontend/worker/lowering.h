/* From libclang's cursors to model/tree.h. declaration.c starts at the top of the file and the others are reached from
 * there. A node is opened, given its children, and closed, which is when extent.c works out its text. */
#ifndef WORKER_LOWERING_H
#define WORKER_LOWERING_H

#include "frontend/worker/stream.h"

/* A node and what is needed to place it. Every node of a lowering is one. */
struct node_draft {
    struct node node;
    struct lexeme_run run; /* `first` is NOWHERE if it is implicit or lost, and `last` if its end is not certain */
    int name;              /* the lexeme of its name */
    CXSourceRange extent;
    struct lexeme_run outer; /* the lowering's floor when it was opened */
    unsigned capacity;       /* of its children */
};

struct lowering {
    struct parse *parse;
    struct arena *arena;
    struct unit *unit;
    GHashTable *types, *pointers, *symbols, *undeclared, *labels;
    struct type *unknown_type;
    GArray *pending;         /* CXCursor: declarations that were met inside a function, and wait for it to end */
    GArray *classes;         /* CXCursor */
    GPtrArray *lambdas;      /* NODE_LAMBDA */
    struct lexeme_run floor; /* the next node cannot begin before its `first` */
    unsigned depth;
};

void lower_unit(struct parse *parse);

/* spare.c: after lower_unit, the set of roots that image_write may put last; NULL if they are not worth it. */
GHashTable *find_spares(const struct parse *parse);

/* declaration.c */
struct node *lower_variable(struct lowering *lowering, CXCursor cursor);
struct node *lower_uninitialised(struct lowering *lowering, CXCursor variable);
void add_bindings(struct lowering *lowering, struct node *declaration, CXCursor decomposition);
void lower_later(struct lowering *lowering, CXCursor declaration);
void note_template(struct lowering *lowering, CXCursor cursor);
void note_generic_class(struct lowering *lowering, CXCursor template);

/* constructor.c */
struct node *lower_constructor_body(struct lowering *lowering, CXCursor constructor, CXCursor body);
void add_unused_constructors(struct lowering *lowering);

/* lambda.c */
struct node *lower_lambda(struct lowering *lowering, CXCursor cursor);
void join_lambdas(struct lowering *lowering); /* to their operators, once all are lowered */

/* statement.c, expression.c, reference.c, call.c, list.c */
struct node *lower(struct lowering *lowering, CXCursor cursor); /* a statement or an expression */
struct node *lower_expression(struct lowering *lowering, CXCursor cursor);
struct node *lower_unknown(struct lowering *lowering, CXCursor cursor);
struct node *lower_reference(struct lowering *lowering, CXCursor cursor);
struct node *lower_receiver(struct lowering *lowering, CXCursor member); /* the object before its name */
void node_refer(struct lowering *lowering, struct node *node, CXCursor reference, struct symbol *symbol);
struct node *lower_call(struct lowering *lowering, CXCursor cursor);
struct node *lower_new(struct lowering *lowering, CXCursor cursor);
struct node *lower_list(struct lowering *lowering, CXCursor whole, CXCursor braces);
void recover_call(struct lowering *lowering, struct node *call); /* from the children of a faulty one */

/* constant.c */
void find_value(struct node *node, CXCursor cursor);
bool is_null_constant(CXCursor cursor);
void read_string(struct lowering *lowering, struct node *node, CXCursor cursor);

/* type.c and symbol.c */
struct type *lower_type(struct lowering *lowering, CXType type);
struct type *type_pointer_to(struct lowering *lowering, struct type *element);
struct type *type_decayed(struct lowering *lowering, struct type *type);
GArray *record_fields(CXType record);                                         /* CXCursor; the caller frees */
struct symbol *lower_symbol(struct lowering *lowering, CXCursor declaration); /* NULL if it is not a value */
struct symbol *label_symbol(struct lowering *lowering, CXCursor label);
struct symbol *undeclared_function(struct lowering *lowering, const char *name);
const char *qualified_name(CXCursor declaration);
bool is_function_kind(enum CXCursorKind kind);

/* draft.c */
static inline struct node_draft *draft_of(const struct node *node)
{
    return (struct node_draft *)node;
}

struct node *node_open(struct lowering *lowering, enum node_kind kind, CXCursor cursor);
struct node *node_close(struct lowering *lowering, struct node *node);
struct node *node_implicit(struct lowering *lowering, enum node_kind kind, struct type *type); /* needs no closing */
struct node *node_implicit_member(struct lowering *lowering, struct node *object, struct symbol *field);
struct node *node_implicit_this(struct lowering *lowering, struct type *record);
void node_add(struct lowering *lowering, struct node *parent, struct node *child);
void node_name_at(struct lowering *lowering, struct node *node, CXSourceLocation name);
const char *lexeme_text(struct lowering *lowering, const struct node *node, int index); /* interned, or NULL */
bool node_followed_by(const struct node *node, const char *text);
bool node_starts_with(const struct node *node, const char *text);

GArray *cursor_children(CXCursor cursor);                  /* the caller frees these */
GArray *cursor_operands(CXCursor cursor);                  /* only expressions and statements */
CXCursor cursor_at(const GArray *cursors, unsigned index); /* the null cursor out of range */
CXCursor cursor_last_operand(CXCursor cursor);

/* extent.c */
void place_node(struct parse *parse, struct node_draft *draft);

#endif
