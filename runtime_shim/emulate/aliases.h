/* Where a merge follows a command, the program gets the merge's event, since only then does the parent have the
 * writes. An alias makes that event give the command's type and profiling times. */
#ifndef SHIM_ALIASES_H
#define SHIM_ALIASES_H

#include "emulate/layer.h"

/* Its references are the program's to the merge's event. */
typedef struct {
    Object object;
    cl_event command;
} Alias;

/* Takes over the reference to the command's event. */
void alias_add(cl_event merge, cl_event command);

static inline Alias *alias_of(cl_event event)
{
    return table_find(&records, OBJECT_EVENT, event);
}

/* It needs no lock. */
bool aliases_exist(void);

#endif
