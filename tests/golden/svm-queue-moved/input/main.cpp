// What holds the queue is given away before the memory is freed.
#define CL_HPP_TARGET_OPENCL_VERSION 200
#include <CL/opencl.hpp>
#include <memory>
struct Lane {
    cl::CommandQueue queue;
};
static void retire(std::unique_ptr<Lane>) {}
int main()
{
    cl::Context c(CL_DEVICE_TYPE_ALL);
    int w[16] = {};
    void *p = clSVMAlloc(c(), CL_MEM_READ_WRITE, 64, 0);
    auto lane = std::make_unique<Lane>();
    lane->queue = cl::CommandQueue(c);
    clEnqueueSVMMemcpy(lane->queue(), CL_FALSE, p, w, 64, 0, NULL, NULL);
    retire(std::move(lane));
    clSVMFree(c(), p);
}
