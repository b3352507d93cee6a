#include "fixture.h"

cl_mem carve(cl_mem all, size_t start);
