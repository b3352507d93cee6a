/* A loop that runs while a mapped pointer is set does end, and what follows it is searched. */
#include "fixture.h"

#define MAP(f) clEnqueueMapBuffer((f).queue, (f).all, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL)
#define WITH_MAPPED(p, f) \
    for (int *p = MAP(f); p; clEnqueueUnmapMemObject((f).queue, (f).all, p, 0, NULL, NULL), p = NULL)
#define UNMAP(f, p) if (p) clEnqueueUnmapMemObject((f).queue, (f).all, p, 0, NULL, NULL)

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    WITH_MAPPED(p, f)
        p[0] = f.want[0] = 7;
    CHECK(clEnqueueWriteBuffer(f.queue, f.all, CL_FALSE, 64, 64, f.want + 16, 0, NULL, NULL));

    int *q = MAP(f);
    while (q) {
        q[1] = f.want[1] = 8;
        CHECK(clEnqueueUnmapMemObject(f.queue, f.all, q, 0, NULL, NULL));
        q = NULL;
    }
    CHECK(clEnqueueWriteBuffer(f.queue, f.all, CL_FALSE, 64, 64, f.want + 16, 0, NULL, NULL));

    int *r = MAP(f);
    UNMAP(f, r);
    CHECK(clEnqueueWriteBuffer(f.queue, f.all, CL_FALSE, 64, 64, f.want + 16, 0, NULL, NULL));
    return fixture_verdict(&f);
}
