/* A ledger of the code that the direct form takes out. Once all is entered, it also takes out what only that code
 * needed, so that no unused variable or label is left, and makes the edits. */
#ifndef DIRECT_REMOVAL_H
#define DIRECT_REMOVAL_H

#include "edit/statement.h"
#include "rule.h"

struct removal;

struct removal *removal_new(struct pass *pass);

void removal_delete(struct removal *removal, struct finding *finding, struct statement statement);

/* Takes a NODE_VARIABLE out of its declaration; false if that cannot be edited. */
bool removal_undeclare(struct removal *removal, struct finding *finding, const struct node *variable);

void removal_drop_else(struct removal *removal, struct finding *finding, const struct node *choice); /* of a NODE_IF */

/* Adds a statement in the place of one that is deleted, or after one that stays. */
void removal_write(struct removal *removal, struct finding *finding, struct statement statement, const char *text);

/* An expression that another edit takes out, and one that lives on in new text although its statement goes. */
void removal_forget(struct removal *removal, struct finding *finding, const struct node *node);
void removal_keep(struct removal *removal, const struct node *node);

bool removal_has(const struct removal *removal, const struct node *node);

void removal_finish(struct removal *removal);

#endif
