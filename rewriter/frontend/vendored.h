/* Files that lie in the project and are not its own code. They are treated like system headers. */
#ifndef FRONTEND_VENDORED_H
#define FRONTEND_VENDORED_H

#include <stdbool.h>
#include <stddef.h>

/* A copy of the OpenCL headers, of the C++ bindings or of a loader, or a header that the tool generates. */
bool is_foreign_header(const char *path, const char *bytes, size_t size);

#endif
