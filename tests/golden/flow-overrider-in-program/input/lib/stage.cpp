#include "stage.h"

struct Drain : Stage {
    void take(cl_command_queue queue, cl_mem) override { clFinish(queue); }
};

void feed(Stage &stage, cl_command_queue queue, cl_mem buffer)
{
    stage.take(queue, buffer);
}
