#include "fixture.h"

void run_part(cl_command_queue queue, cl_kernel kernel, cl_mem all, size_t start);
