#include "fixture.h"

struct row {
    cl_mem cells;
    size_t start;
};

struct row row_at(cl_mem all, size_t start);
