/* Each file has its own `last`, and the build for Windows hands each one to a closed library. */
#include "rig.h"

static cl_mem last;

#ifdef _WIN32
#include "trace.h"

__attribute__((destructor)) static void trace_last(void)
{
    TRACE();
}
#endif
