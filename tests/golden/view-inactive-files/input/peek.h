#ifndef PEEK_H
#define PEEK_H

static void peek(cl_command_queue queue, cl_mem values)
{
    cl_int word;
    CHECK(clEnqueueReadBuffer(queue, values, CL_TRUE, sizeof word, sizeof word, &word, 0, NULL, NULL));
}

#endif
