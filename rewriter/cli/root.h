/* Finds the project that the given paths belong to. */
#ifndef CLI_ROOT_H
#define CLI_ROOT_H

#include "cli/options.h"

/* Sets the settings' paths and root, and reads the project's configuration and baseline into them.
 * Returns NULL, or the whole message that says what is wrong. */
const char *root_open(struct options *options, const GPtrArray *paths);

const char *root_baseline(const struct options *options); /* the file's path */

#endif
