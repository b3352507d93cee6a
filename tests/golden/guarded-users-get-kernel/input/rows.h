#include "fixture.h"

cl_kernel twice_kernel(cl_context context);
