/* No walk sees where the free runs, so the host waits for the new unmap at once. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <vector>

struct Block {
    ~Block() { clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = (int *)clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    std::vector<Block> blocks(1);
    blocks[0].context = f.context;
    blocks[0].p = p;
    p[0] = 1;
    blocks.clear();
    return 0;
}
