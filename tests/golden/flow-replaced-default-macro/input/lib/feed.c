#include "feed.h"

cl_int taken[2];

#define DEFAULT(which) __attribute__((weak)) void take_##which
#define HOOK __attribute__((__weak__))

DEFAULT(first)(cl_command_queue queue, cl_mem buffer)
{
    (void)queue, (void)buffer;
}

HOOK void take_second(cl_command_queue queue, cl_mem buffer)
{
    (void)queue, (void)buffer;
}

void feed(cl_command_queue queue, cl_mem first, cl_mem second)
{
    take_first(queue, first);
    take_second(queue, second);
}
