/* Without exceptions the unmap of a null pointer fails unnoticed, and leaves no event for the read to wait for. */
#define CL_HPP_TARGET_OPENCL_VERSION 200
#include <CL/opencl.hpp>
int main(int argc, char **)
{
    cl::Context context(CL_DEVICE_TYPE_ALL);
    cl::CommandQueue up(context), down(context);
    cl::Buffer b(context, CL_MEM_READ_WRITE, 64);
    void *p = nullptr;
    if (argc > 1)
        p = up.enqueueMapBuffer(b, CL_TRUE, CL_MAP_WRITE, 0, 64);
    up.enqueueUnmapMemObject(b, p);
    int got[16];
    return down.enqueueReadBuffer(b, CL_TRUE, 0, 64, got);
}
