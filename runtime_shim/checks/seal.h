/* Hashes of memory that the host must leave alone. To stay cheap without --guard, only a sample of a large range is
 * hashed, and only for the first SEALS times that it falls idle. */
#ifndef SHIM_SEAL_H
#define SHIM_SEAL_H

#include "track/memory.h"

enum { SEALS = 100 };

/* Not taken if the memory cannot be read. */
Seal seal_of(const void *start, size_t size);

#endif
