#include "feed.h"

cl_int taken[2];

#pragma weak take_first
void take_first(cl_command_queue queue, cl_mem buffer)
{
    (void)queue, (void)buffer;
}

void take_second(cl_command_queue queue, cl_mem buffer)
    __attribute__((weak));

void take_second(cl_command_queue queue, cl_mem buffer)
{
    (void)queue, (void)buffer;
}

void feed(cl_command_queue queue, cl_mem first, cl_mem second)
{
    take_first(queue, first);
    take_second(queue, second);
}
