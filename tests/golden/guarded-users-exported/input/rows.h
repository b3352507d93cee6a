#include "fixture.h"

__attribute__((visibility("default"))) cl_mem carve(cl_mem all, size_t start);
