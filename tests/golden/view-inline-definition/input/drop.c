#include "drop.h"

extern inline void drop(cl_mem buffer);
