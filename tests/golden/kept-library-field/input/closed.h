#include "setup.h"

struct request {
    cl_mem data;
};

void submit(const struct request *request);
