/* The constraint graph and its solver: cells hold values, and channels say what else must then hold. */
#ifndef FACTS_FLOW_CELLS_H
#define FACTS_FLOW_CELLS_H

#include "facts/flow/flow.h"

#define KIND_BIT(kind) (1u << (kind))

/* A variable, a field, a function's result, a block of memory, or the result of an expression. */
struct cell {
    GPtrArray *values;
    GArray *members; /* a bit for each of `values`, by its number, once that list is long */
    struct outlet *outlets, *last_outlet;
    unsigned passed_on;                              /* how many of the values have gone along the channels */
    unsigned accepts;                                /* KIND_BIT of the values that its type can hold */
    uint16_t addresses, strings, idle_names, tokens; /* how many of each it holds; for tokens see holders.c */
    struct referent *sole_address;                   /* stands for any address that it is given, or NULL */
    struct symbol *symbol;
    const struct type *type;
    const struct unit *unit;
    struct cell *address;    /* a cell that holds just this one's address */
    struct held_field *held; /* of a holder's field */
    struct cell *everywhere; /* and what that holds in any object; read this one in its place */
};

/* A value with what only the analysis needs. */
struct referent {
    struct value value;
    bool is_idle_name;        /* a string that is neither kernel text nor the name of a kernel or of a known call */
    unsigned number;          /* from 1, once it is in a long list */
    struct cell *contents;    /* what it points at */
    struct cell *birth;       /* the first cell that holds it */
    struct escape *exit;      /* what is stored through it leaves the project */
    GPtrArray *stand_ins;     /* the objects that stand for it somewhere, and so share its contents */
    struct held_field *field; /* of a token, */
    struct cell *own;         /* and that field's cell in the token's object */
};

enum channel_kind {
    CHANNEL_COPY,     /* other gets the value */
    CHANNEL_ALTER,    /* the same, but a string is no longer the one that was written */
    CHANNEL_DATA,     /* the same, but what is unknown is a number or a text, and no handle */
    CHANNEL_LOOK_UP,  /* other gets the function that a string names */
    CHANNEL_LOAD,     /* other gets what the value points at */
    CHANNEL_STORE,    /* what the value points at gets other's values */
    CHANNEL_OBJECT,   /* other gets the address of the field that `at` names, in the holder that the value points at */
    CHANNEL_FIELD,    /* the same, if the value is a token for that field */
    CHANNEL_CALL,     /* the value is called, with the arguments of `at` from `first` on */
    CHANNEL_CALLBACK, /* the value is called by unseen code, with any of other's values */
};

struct channel {
    enum channel_kind kind;
    unsigned first;
    struct cell *other;
    struct occurrence at;
};

struct outlet {
    struct channel channel;
    struct outlet *next;
};

struct flow {
    struct project *project;
    struct arena *arena;
    GPtrArray *cells, *queue;
    GHashTable *shared;       /* symbol -> cell, for globals, fields and captured variables */
    GHashTable *activations;  /* NODE_FUNCTION -> frames */
    GHashTable *traits;       /* NODE_FUNCTION -> struct traits */
    GHashTable *constants;    /* string or NODE_FUNCTION -> cell */
    GHashTable *records;      /* name -> the address that stands for any record of that type */
    GHashTable *carriers;     /* host node -> kernel texts */
    GHashTable *kernel_names; /* name -> kernels */
    GHashTable *constructors; /* class name -> NODE_FUNCTIONs */
    GHashTable *operators;    /* class name, or a lambda's type -> the NODE_FUNCTIONs of its operator() */
    GHashTable *escapes;      /* value -> struct escape; filled on demand */
    GHashTable *ways_out;     /* cell, value or type -> struct way_out; filled with the above */
    GHashTable *origins;      /* NODE_CALL -> the values that it makes */
    GHashTable *identities;   /* kernel value -> struct identity */
    GHashTable *setters;      /* kernel parameter -> bindings */
    GHashTable *slice_sites;  /* value -> site */
    GPtrArray *frames, *exits;
    GPtrArray *accesses; /* struct channel: those to holders' fields that may not have found an object yet */
    unsigned frames_walked, values_numbered;
    bool is_started; /* every entry point has its frame */

    struct frame *outside;    /* of the initialisers of globals */
    struct cell *unknown;     /* holds the one VALUE_UNKNOWN that has no origin */
    struct referent *data;    /* a VALUE_UNKNOWN that no handle's cell takes */
    struct referent *numbers; /* stands for the address of any plain array of numbers */
    struct referent *crowd;   /* stands for the addresses that a cell has no room for */
};

/* NULL stands for a cell that never holds anything, and every function here accepts it. */
struct cell *cell_new(struct flow *flow, const struct type *type);
struct cell *cell_holding(struct flow *flow, enum value_kind kind, struct occurrence origin, struct cell *contents);
struct cell *cell_address(struct flow *flow, struct cell *cell);
struct cell *cell_load(struct flow *flow, struct cell *pointer, struct occurrence at, const struct type *type);
struct cell *cell_join(struct flow *flow, struct cell *a, struct cell *b, struct occurrence at);
struct cell *cell_filter(struct flow *flow, struct cell *from, unsigned kinds, struct occurrence at); /* KIND_BITs */
struct referent *cell_object(const struct cell *cell); /* the value of one made by cell_holding */
bool cell_holds(const struct cell *cell, const struct value *value);
bool type_carries(const struct type *type); /* whether it can hold a value at all */

void add_channel(struct flow *flow, struct cell *from, struct channel channel);
void add_copy(struct flow *flow, struct cell *from, struct cell *to, struct occurrence at);
void add_store(struct flow *flow, struct cell *from, struct cell *pointer, struct occurrence at);

/* What a cell's variable or field may hold in any object. */
static inline struct cell *cell_everywhere(struct cell *cell)
{
    return cell && cell->everywhere ? cell->everywhere : cell;
}

/* Runs until nothing changes. */
void solve(struct flow *flow);

#endif
