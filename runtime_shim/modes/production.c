/* libclmigrate-emulate.so, which a user loads by itself. It always emulates, and reads no setting. */
#include "intercept/intercept.h"

const bool with_checks = false;
