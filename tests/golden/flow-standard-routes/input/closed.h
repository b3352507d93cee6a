#include <vector>

#include "setup.h"

void closed_run(cl_mem buffer);
cl_mem *closed_slot();

struct ClosedPlan {
    explicit ClosedPlan(const std::vector<cl_mem> &buffers);
};

inline cl_mem &current()
{
    static cl_mem buffer;
    return buffer;
}

void run_current();
