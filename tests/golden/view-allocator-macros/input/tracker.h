#include <stdlib.h>

static int made, freed;

static inline void counted_free(void *block)
{
    freed++;
    free(block);
}

#define calloc(count, size) (made++, calloc(count, size))
#define free counted_free
