#ifndef TRACE_H
#define TRACE_H

#include "peek.h"

static void trace(cl_command_queue queue, cl_mem values)
{
    cl_int word;
    CHECK(clEnqueueReadBuffer(queue, values, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
    peek(queue, values);
}

#endif
