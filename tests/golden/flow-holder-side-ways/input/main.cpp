// Each slice gets to a closed library without its own holder's field being read by name.
#include "fixture.h"

#include <new>

void closed_add(cl_command_queue queue, cl_mem values);

struct Tensor {
    cl_mem memory;
};

struct Layer {
    cl_mem weights;
};

static void by_placement(fixture &f, const cl_buffer_region &region)
{
    Tensor part, chosen;
    part.memory = clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    chosen.memory = f.all;
    CHECK(clEnqueueReadBuffer(f.queue, part.memory, CL_TRUE, 0, region.size, f.want, 0, NULL, NULL));
    new (&chosen) Tensor(part);
    closed_add(f.queue, chosen.memory);
}

static void by_member_pointer(fixture &f, const cl_buffer_region &region)
{
    cl_mem all = clCreateBuffer(f.context, 0, sizeof f.want, NULL, NULL);
    Layer layer;
    layer.weights = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clEnqueueWriteBuffer(f.queue, layer.weights, CL_TRUE, 0, region.size, f.want, 0, NULL, NULL));
    cl_mem Layer::*chosen = &Layer::weights;
    closed_add(f.queue, layer.*chosen);
}

int main(int argc, char **argv)
{
    static fixture f;
    fixture_open(&f, argc, argv);
    cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    by_placement(f, region);
    by_member_pointer(f, region);
}
