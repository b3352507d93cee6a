/* The parsed code knows `memory` only as a pool's field; the other branch means a layer's. */
#include "layer.h"

void report(const struct pool *pool, void *layer)
{
    printf("%zu bytes at %p\n", pool->memory, layer);
#ifdef __APPLE__
    cl_mem memory = ((struct layer *)layer)->memory;
    closed_dump(memory);
#endif
}
