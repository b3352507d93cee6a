#include "setup.h"

cl_mem rows_carve(cl_mem all, size_t first);
void rows_carve_into(cl_mem all, size_t first, cl_mem *rows);
void rows_copy(cl_command_queue queue, cl_mem all, size_t first, cl_int *values);
