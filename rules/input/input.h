/* What the rules about damaged input share. */
#ifndef RULES_INPUT_H
#define RULES_INPUT_H

#include "rule.h"

/* The whole file cannot be trusted. Keeps the groups with a part in it, and those whose kernels it may launch. */
void keep_groups_touching(struct pass *pass, struct span at, const char *cause);

#endif
