#include "setup.h"

void rows_add(cl_context context, cl_mem all, cl_uint slot);
void rows_add_first(cl_context context, cl_mem all);
