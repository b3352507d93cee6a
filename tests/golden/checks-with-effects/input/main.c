/* Checks that count or log are never written again or left out. One that only acts on a failure is. */
#include "fixture.h"

static int notes;
static cl_int last_status;

#define COUNTED(call) (notes++, (void)(call))

static void note(cl_int status)
{
    notes++;
    if (status != CL_SUCCESS)
        exit(1);
}

static unsigned history = 1;

#define RECORDED(call) (history = history << 1 | ((call) != CL_SUCCESS))
#define NOTED(call) note(call)

static const char *name_of(cl_int status)
{
    switch (status) {
    case CL_SUCCESS:
        return "success";
    default:
        return "failure";
    }
}

static void require(cl_int status, const char *name)
{
    last_status = status;
    switch (status) {
    case CL_SUCCESS:
        break;
    default:
        puts(name);
        exit(1);
    }
}

static void require_named(cl_int status)
{
    require(status, name_of(status));
}

static void set(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    note(clSetKernelArg(kernel, index, size, value));
}

static void touch(struct fixture *fixture, cl_kernel kernel)
{
    cl_int *cells = clEnqueueMapBuffer(fixture->queue, fixture->all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    cells[0] = fixture->want[0];
    COUNTED(clEnqueueUnmapMemObject(fixture->queue, fixture->all, cells, 0, NULL, NULL));
    launch(fixture->queue, kernel, PART);
    cells = clEnqueueMapBuffer(fixture->queue, fixture->all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    RECORDED(clEnqueueUnmapMemObject(fixture->queue, fixture->all, cells, 0, NULL, NULL));
}

int main(int argc, char **argv)
{
    struct fixture fixture;
    cl_int err;
    fixture_open(&fixture, argc, argv);
    cl_program program = build_file(fixture.context, "add.cl", "");
    cl_buffer_region region = {fixture.first * sizeof(cl_int), PART * sizeof(cl_int)};

    cl_kernel counted = clCreateKernel(program, "counted", NULL);
    CHECK(clSetKernelArg(counted, 0, sizeof fixture.all, &fixture.all));
    touch(&fixture, counted);
    fixture_expect(&fixture, 0, PART, 1, 1);

    cl_kernel logged = clCreateKernel(program, "logged", NULL);
    cl_mem first = clCreateSubBuffer(fixture.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    note(clSetKernelArg(logged, 0, sizeof first, &first));
    launch(fixture.queue, logged, PART);
    clReleaseMemObject(first);

    cl_kernel wrapped = clCreateKernel(program, "wrapped", NULL);
    cl_mem second = clCreateSubBuffer(fixture.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    set(wrapped, 0, sizeof second, &second);
    launch(fixture.queue, wrapped, PART);
    clReleaseMemObject(second);

    cl_kernel quiet = clCreateKernel(program, "quiet", NULL);
    cl_mem third = clCreateSubBuffer(fixture.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    require_named(clSetKernelArg(quiet, 0, sizeof third, &third));
    launch(fixture.queue, quiet, PART);
    NOTED(clReleaseMemObject(third));

    fixture_expect(&fixture, fixture.first, PART, 1, 3);
    return notes != 4 || history != 2 || last_status != CL_SUCCESS || fixture_verdict(&fixture);
}
