/* Filled once, by intercept/loading.c, with the layer below the shim or with the symbols that it hides.
 * The emulation then puts itself in front of those. */
#include "driver.h"

Driver driver;
