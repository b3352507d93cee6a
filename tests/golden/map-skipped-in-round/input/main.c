/* A way out between a map and its unmap in one round of a loop is a mistake. */
#include "fixture.h"

static void skips_unmap(struct fixture *f, int skipped)
{
    for (int round = 0; round < 4; round++)
        if (round % 2) {
            int *p = clEnqueueMapBuffer(f->queue, f->all, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
            if (p[0] == skipped)
                return;
            CHECK(clEnqueueUnmapMemObject(f->queue, f->all, p, 0, NULL, NULL));
        }
}

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    skips_unmap(&f, argc);
    return 0;
}
