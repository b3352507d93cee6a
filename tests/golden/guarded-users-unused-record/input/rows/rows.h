#include "fixture.h"

cl_mem carve(cl_mem all, size_t start);

struct job {
    cl_kernel kernel;
    cl_mem part;
};

int job_is_ready(const struct job *job);
