/* .clmigrate.yaml, which docs/configuration.md describes. */
#ifndef CLI_CONFIGURATION_H
#define CLI_CONFIGURATION_H

#include "model/settings.h"

/* The words for each choice, in the order of its enum. They end with NULL. */
extern const char *const form_words[], *const barrier_words[], *const vector_words[], *const access_words[];

/* Reads a configuration's text into the settings. Paths in it are relative to the folder of `path`.
 * Returns NULL, or a whole message about the first fault, with its line. */
const char *configuration_parse(struct arena *arena, struct settings *settings, const char *path, const char *bytes,
                                size_t size);

#endif
