/* The pipeline, from the files as they are to the files as they should be. It writes nothing. */
#ifndef DRIVER_DRIVER_H
#define DRIVER_DRIVER_H

#include "report/migration.h"

/* NULL if nothing could be parsed; frontend_failure says why. */
struct migration *migrate(struct arena *arena, const struct settings *settings, struct inventory *inventory,
                          struct frontend *frontend);

/* The facts alone, for `clmigrate abi`. */
struct project *analyse_tree(struct arena *arena, const struct settings *settings, struct inventory *inventory,
                             struct frontend *frontend);

#endif
