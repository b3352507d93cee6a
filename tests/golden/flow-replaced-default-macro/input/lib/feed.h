#include "../rig.h"

void feed(cl_command_queue queue, cl_mem first, cl_mem second);
void take_first(cl_command_queue queue, cl_mem buffer);
void take_second(cl_command_queue queue, cl_mem buffer);
extern cl_int taken[2];
