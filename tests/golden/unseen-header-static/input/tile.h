/* Each file has its own `last`, and the build for Windows hands each one to a closed library. */
#include "rig.h"

static cl_mem last;
#define TRACE() trace_buffer(last)

#ifdef _WIN32
void trace_buffer(cl_mem buffer);

__attribute__((destructor)) static void trace_last(void)
{
    TRACE();
}
#endif
