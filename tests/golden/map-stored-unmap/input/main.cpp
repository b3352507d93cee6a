/* A function that is only passed on or stored does not run there, so the pointer is still good. */
#include "fixture.h"

#include <memory>
#include <utility>

template <class F> struct Defer {
    F run;
    ~Defer() { run(); }
};
template <class F> Defer<F> defer(F run) { return {std::move(run)}; }

static int *map(fixture &f)
{
    return (int *)clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, nullptr, nullptr, nullptr);
}

static void with_guard(fixture &f)
{
    int *p = map(f);
    auto guard = defer([&] { clEnqueueUnmapMemObject(f.queue, f.all, p, 0, nullptr, nullptr); });
    p[0] = f.want[0] = 7;
}

static void with_deleter(fixture &f)
{
    int *p = map(f);
    std::shared_ptr<int> owner(p, [&](int *) { clEnqueueUnmapMemObject(f.queue, f.all, p, 0, nullptr, nullptr); });
    p[1] = f.want[1] = 8;
}

/* Here the guard has run. */
static void too_late(fixture &f)
{
    int *p = map(f);
    {
        auto guard = defer([&] { clEnqueueUnmapMemObject(f.queue, f.all, p, 0, nullptr, nullptr); });
    }
    p[2] = 9;
}

int main(int argc, char **argv)
{
    fixture f;
    fixture_open(&f, argc, argv);
    with_guard(f);
    with_deleter(f);
    if (argc > 2)
        too_late(f);
    return fixture_verdict(&f);
}
