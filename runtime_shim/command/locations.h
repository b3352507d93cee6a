/* From the addresses in a journal to lines of source. */
#ifndef SHIM_LOCATIONS_H
#define SHIM_LOCATIONS_H

#include "protocol.h"

#include <stddef.h>

/* Without debug information, `file` is "program+0xADDRESS" and `line` is 0.
 * For an empty Place, `file` is empty. */
typedef struct {
    char file[1024];
    unsigned line;
} Location;

typedef struct {
    const Place *place;
    Location *location;
} Lookup;

/* Finds each place's innermost line that is the program's own: not one of the C++ bindings, of a
 * system header or of the generated support header. */
void locate(const Journal *journal, const Lookup *lookups, size_t count);

#endif
