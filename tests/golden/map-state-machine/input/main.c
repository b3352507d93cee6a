/* One round of a loop maps and another unmaps, so a missing unmap is only suspected. */
#include "fixture.h"

static void in_steps(struct fixture *f)
{
    int *p = NULL;
    for (int state = 0; state < 4; state++)
        switch (state % 2) {
        case 0:
            p = clEnqueueMapBuffer(f->queue, f->all, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
            break;
        default:
            CHECK(clEnqueueUnmapMemObject(f->queue, f->all, p, 0, NULL, NULL));
        }
}

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    in_steps(&f);
    return 0;
}
