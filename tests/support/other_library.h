/* A shared library with its own copy of the support header. */
#ifndef OTHER_LIBRARY_H
#define OTHER_LIBRARY_H

#include <CL/cl.h>

__attribute__((visibility("default"))) cl_mem other_library_view(cl_mem parent, size_t first, size_t words);

#endif
