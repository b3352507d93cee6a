#include "setup.h"

enum { COUNTS = 64, BYTES = COUNTS * sizeof(cl_int) };

struct pipeline {
    cl_command_queue upload, compute;
    cl_kernel kernel;
    cl_mem tally;
};

cl_int *begin_batch(struct pipeline *pipeline);
cl_int send_batch(struct pipeline *pipeline, cl_int *batch);
void send_on(cl_command_queue queue, cl_mem buffer, cl_int *batch);
void run_batch(struct pipeline *pipeline);
