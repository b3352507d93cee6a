#include "feed.h"

__attribute__((weak)) void take_first(cl_command_queue queue, cl_mem buffer)
{
    (void)queue, (void)buffer;
}

#pragma weak take_second
void take_second(cl_command_queue queue, cl_mem buffer)
{
    (void)queue, (void)buffer;
}

void feed(cl_command_queue queue, cl_mem first, cl_mem second)
{
    take_first(queue, first);
    take_second(queue, second);
}
