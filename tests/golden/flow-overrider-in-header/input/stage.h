#include "rig.h"

struct Stage {
    virtual ~Stage() {}
    virtual void take(cl_command_queue, cl_mem) {}
};

struct Reader : Stage {
    cl_int first = 0;
    void take(cl_command_queue queue, cl_mem buffer) override
    {
        CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
    }
};

inline void feed(Stage &stage, cl_command_queue queue, cl_mem buffer)
{
    stage.take(queue, buffer);
}
