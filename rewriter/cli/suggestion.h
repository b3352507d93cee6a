/* Checks a word that the user typed against the words that are allowed, and says what was probably meant. */
#ifndef CLI_SUGGESTION_H
#define CLI_SUGGESTION_H

#include "model/arena.h"

/* The choices end with NULL. */
int spelling_index(const char *word, const char *const *choices); /* -1 if it is none of them */

/* "unknown key `exlude`; did you mean `exclude`?", or the list of choices if none is near. */
const char *spelling_complaint(struct arena *arena, const char *kind, const char *word, const char *const *choices);

/* NULL if the word selects some rule, else a complaint. */
const char *spelling_check_selector(struct arena *arena, const char *selector);

#endif
