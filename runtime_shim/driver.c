/* Filled once, by intercept/loading.c, with the layer below the shim or with the symbols that it hides. */
#include "driver.h"

Driver driver;
