/* Where the emulation's news goes. */
#ifndef SHIM_LISTENERS_H
#define SHIM_LISTENERS_H

#include "emulate/emulate.h"

extern const EmulationListener listener_for_checks;

/* It says on stderr why a call is refused, once for each reason. */
extern const EmulationListener listener_for_production;

#endif
