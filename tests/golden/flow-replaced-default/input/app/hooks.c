#include "../lib/feed.h"

void take_second(cl_command_queue queue, cl_mem buffer)
{
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof taken[1], &taken[1], 0, NULL, NULL));
}
