/* libclmigrate-shim.so, which `clmigrate run` and `clmigrate verify` load. */
#include "intercept/intercept.h"

const bool with_checks = true;
