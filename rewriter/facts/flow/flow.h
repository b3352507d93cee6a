/* Whole-program flow of OpenCL objects, strings and pointers.
 *
 * The analysis ignores the order of statements and treats a field as one place for all objects of its type. A standard
 * container or smart pointer holds what its elements hold, and an object of the C++ bindings holds its handle.
 * Small functions that lead to OpenCL calls are analysed once per call chain (a frame), so what goes through
 * a wrapper stays apart. Answers are supersets: VALUE_UNKNOWN stands for whatever comes from unseen code. */
#ifndef FACTS_FLOW_FLOW_H
#define FACTS_FLOW_FLOW_H

#include "model/known_call.h"
#include "model/project.h"

/* One copy of a function. */
struct frame {
    struct node *function; /* NULL for the initialisers of globals */
    struct node *call;     /* with `caller`, the one call that this copy serves; NULL if it serves all others */
    struct frame *caller;
};

enum value_kind {
    VALUE_UNKNOWN,
    VALUE_CONTEXT,
    VALUE_QUEUE,
    VALUE_PROGRAM,
    VALUE_KERNEL,
    VALUE_BUFFER,   /* whole buffers and images */
    VALUE_SLICE,    /* a sub-buffer or a view */
    VALUE_EVENT,    /* made by the command whose event argument was given */
    VALUE_MAPPING,  /* the pointer that a map returns, or one derived from it */
    VALUE_SVM,      /* an SVM allocation, or a pointer into it */
    VALUE_STRING,   /* of names that mean no kernel and no known call, a few stand for all */
    VALUE_FUNCTION, /* its origin is a NODE_FUNCTION, a name or string that means a known call, or a call of std::bind
                     */

    VALUE_ADDRESS,
};

/* All the objects that one node makes in one frame. Values compare by pointer. */
struct value {
    enum value_kind kind;
    struct node *origin; /* the creating call or literal; may be NULL for VALUE_UNKNOWN and VALUE_ADDRESS */
    struct frame *frame;
};

/* Fills project->flow. */
void analyse_flow(struct project *project);

/* Where a frame is asked for, NULL means all the frames of the node's function together. */
const GPtrArray *flow_frames(struct project *project, const struct node *node); /* of the function around it */

/* What an expression or NODE_VARIABLE may hold; what a pointer may point at; and either, of one kind only. */
const GPtrArray *flow_values(struct project *project, const struct frame *frame, const struct node *node);
const GPtrArray *flow_pointees(struct project *project, const struct frame *frame, const struct node *pointer);
GPtrArray *values_of_kind(struct project *project, const GPtrArray *values, enum value_kind kind);
bool values_have(const GPtrArray *values, enum value_kind kind);

/* The values of an argument of the call that made a value: a slice's ROLE_MEMORY, a queue's ROLE_CONTEXT. */
const GPtrArray *flow_made_from(struct project *project, const struct value *value, enum role role);

/* The frames that a call may enter, through pointers, virtual methods and lambdas too; and the reverse. */
const GPtrArray *flow_callees(struct project *project, const struct frame *frame, const struct node *call);
const GPtrArray *flow_callers(struct project *project, const struct frame *frame); /* struct occurrence */

/* Shared code belongs to every program that links it, but a copy of it serves only its caller's: struct program. */
const GPtrArray *programs_served(const struct frame *frame, const struct node *node);

/* A node in a frame. */
struct occurrence {
    struct node *node;
    struct frame *frame;
};

/* The variables, parameters, fields and functions (by their results) that may hold a value: struct symbol. */
GPtrArray *flow_holders(struct project *project, const struct value *value);
GPtrArray *flow_holders_of_any(struct project *project, const GPtrArray *values);

/* Appends the steps (struct step) by which a value gets from its origin to a node. */
void flow_chain(struct project *project, const struct value *value, struct occurrence to, GPtrArray *chain);

/* Where values leave the analysed code. */
enum escape_kind {
    ESCAPE_CALL,
    ESCAPE_SYNTAX,
    ESCAPE_PUBLIC,
    ESCAPE_GLOBAL,
    ESCAPE_UNSEEN,
    ESCAPE_OPAQUE, /* a library's users may get it: in a field that no header shows, or from what may be a helper */
};

struct escape {
    enum escape_kind kind;
    struct occurrence at; /* the argument, the operand of a NODE_UNKNOWN, the public function, the global, or the name
                             in a NODE_UNSEEN */
    struct node *call;    /* for ESCAPE_CALL */
};

const GPtrArray *flow_escapes(struct project *project, const struct value *value);

/* Whether one of those is given the value or its address by steps that were each followed. */
bool flow_escapes_plainly(struct project *project, const struct value *value, const struct escape *escape);

/* Whether it gets there only through memory that was merged for lack of room. */
bool flow_escapes_by_merging(struct project *project, const struct value *value, const struct escape *escape);

/* The names of the project's own functions through which a slice or a kernel leaves the parsed files. */
GPtrArray *flow_loose_ends(struct project *project);

bool looks_up_function(const struct node *call); /* dlsym and its kin */

#endif
