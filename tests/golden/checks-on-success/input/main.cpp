/* A barrier is checked like its unmap if that check does nothing on success, and otherwise like a neighbour. */
#include "fixture.h"

#include <cstdarg>
#include <sstream>

/* The shape of GoogleTest's assertions. */
namespace testing {
struct AssertionResult {
    explicit AssertionResult(bool holds);
    operator bool() const { return holds; }
    bool holds;
};
AssertionResult::AssertionResult(bool holds) : holds(holds) {}

namespace internal {
struct EqHelper {
    static AssertionResult Compare(const char *, const char *, int a, int b) { return AssertionResult(a == b); }
};
}
}

static int count;
static bool is_good;
static struct { cl_int status; } state;

#define ASSERTION(test) switch (0) case 0: default: if (const testing::AssertionResult result = (test)) ; else exit(1)
#define ASSERT_OK(call) ASSERTION(testing::internal::EqHelper::Compare("", #call, CL_SUCCESS, call))
#define EXPECT_OK(call) ASSERTION(testing::AssertionResult((count++, call) == CL_SUCCESS))
#define IN_FIELD(call) do { state.status = (call); if (state.status != CL_SUCCESS) exit(1); } while (0)
#define AS_FLAG(call) do { is_good = (call) == CL_SUCCESS; if (!is_good) exit(1); } while (0)
#define IN_LOOP(call) while ((call) != CL_SUCCESS) exit(1)
#define COUNT_GOOD(call) do { is_good = (call) == CL_SUCCESS; if (is_good) count++; } while (0)

static void fail_if(cl_int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (-status > 0)
        vprintf(format, arguments);
    va_end(arguments);
}

static void formatted(cl_int status) { fail_if(status, "%d", status); }

static void streamed(cl_int status)
{
    std::ostringstream message;
    if (status != CL_SUCCESS)
        message << status, puts(message.str().c_str());
}

static void add_up(cl_int status) { count = count + (status == CL_SUCCESS); }
static void choose(cl_int status) { count = status ? count : count + 1; }

struct Counter {
    ~Counter() { count++; }
};

static void scoped(cl_int) { Counter counter = {}; }

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    void *cells;

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    IN_FIELD(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    AS_FLAG(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    IN_LOOP(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    formatted(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    streamed(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    ASSERT_OK(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    EXPECT_OK(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    COUNT_GOOD(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    add_up(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    choose(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    cells = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    scoped(clEnqueueUnmapMemObject(f.queue, f.all, cells, 0, NULL, NULL));
    clEnqueueCopyBuffer(f.queue, f.all, f.all, 0, 4, 4, 0, NULL, NULL);

    return clFinish(f.queue) || count != 5;
}
