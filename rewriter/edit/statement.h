/* Adds and removes host statements as their maintainer would.
 *
 * A text is one or more whole statements. Its lines are separated by "\n" and indented relative to the first; the
 * indentation, braces and backslashes that the place needs are added here, and layout_tidy wraps what is too long. */
#ifndef EDIT_STATEMENT_H
#define EDIT_STATEMENT_H

#include "edit/edit.h"
#include "model/project.h"

/* A statement as it is written. A macro invocation is one, however many nodes it expands to. */
struct statement {
    struct span span;          /* with its `;`; no place if there is no such statement, or it cannot be edited */
    struct node *first, *last; /* siblings */
};

struct statement statement_of(const struct node *node);            /* the innermost around a node, in plain text */
struct statement statement_in_definition(const struct node *node); /* or inside the macro definition that spells it */
struct statement statement_next(struct statement statement);       /* in the same block, with no directive between */
struct statement statement_previous(struct statement statement);
bool statement_holds(struct statement statement, const struct node *node);
struct node *statement_step(struct statement statement, const struct node *node); /* its next node, in pre-order */
bool statement_is_unbraced(struct statement statement); /* the whole body of an if, an else or a loop */

/* Whether control never runs off the end of a statement node: it jumps, returns, throws or ends the program. */
bool statement_leaves(const struct node *statement);

/* Texts at one place come out in the order of the calls. An unbraced body gets braces, once. */
void statement_insert_before(struct finding *finding, struct statement statement, const char *text);
void statement_insert_after(struct finding *finding, struct statement statement, const char *text);

/* Whether a variable with an initialiser may be declared just before or in place of a statement: no label stands
 * directly before it, and no goto or case jumps past it where the language forbids that. In a file that has its
 * declarations first, as C89 asks, no statement may stand before it either; and none may be put between two of them. */
bool statement_admits_declaration(struct statement statement);
bool statement_admits_sequel(struct statement statement);

/* Declares something at the start of the function around a node, where no jump passes it. The same text is written
 * once, whoever asks. Under OpenMP or OpenACC it goes into the innermost block that a #pragma governs, so that no
 * clause has to name it. False if a macro writes that block's opening, or there is none. */
bool statement_declare_first(struct finding *finding, const struct node *inside, const char *text);

/* Comments stay. */
void statement_replace(struct finding *finding, struct statement statement, const char *text);
void span_delete(struct finding *finding, struct span span); /* with its line, if nothing else is on it */
void span_replace_keeping_comments(struct finding *finding, struct span span, const char *text);

/* What a call's result is when all went well. */
enum success { SUCCESS_ZERO, SUCCESS_NONZERO, SUCCESS_UNKNOWN };

/* A call that is to run straight after another. */
struct follower {
    const struct node *call;
    const char *text;     /* an expression, with no `;` */
    struct span spelling; /* what spells the call, such as a macro invocation; by default the call's own spelling */
    enum success success; /* of both */
    bool in_any_order;    /* it may as well run first */

    /* Whether a check may be written again: facts/status/quiet.h. */
    struct project *project;
    bool (*is_quiet)(struct project *project, const struct node *first, const struct node *last,
                     const struct node *subject, int64_t success);
};

/* Writes the follower so that its failure reaches whoever checks the call: CHECK(call), err = call, err |= call,
 * return call, or a condition. A call inside a macro definition is followed there. Returns NULL, or a clause that says
 * why it cannot be done, and then makes no edit. */
const char *statement_follow(GHashTable *names, struct finding *finding, struct follower follower);

/* `wanted`, or that with a number, such that it means nothing yet in the function around a node, in any build that the
 * file's macros and flags allow. `names` is a text table that these functions keep their notes in. */
const char *name_unused(GHashTable *names, const struct node *inside, const char *wanted);

/* The same, and also unlike the names that other nodes of the function were given. */
const char *name_fresh(GHashTable *names, const struct node *owner, const char *wanted);

#endif
