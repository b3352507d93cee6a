#include "../rig.h"

struct Stage {
    virtual ~Stage() {}
    virtual void take(cl_command_queue, cl_mem) {}
};

void feed(Stage &stage, cl_command_queue queue, cl_mem buffer);
