#include "setup.h"

struct array {
    cl_mem whole, part;
    struct array (*moved)(struct array array, size_t first);
};

struct array array_new(cl_mem whole, struct array (*other)(struct array, size_t));
void array_add(cl_context context, struct array array, size_t first);
