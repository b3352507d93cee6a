#include "setup.h"

struct layer {
    cl_mem memory;
};

struct pool {
    size_t memory;
};

void report(const struct pool *pool, void *layer);
