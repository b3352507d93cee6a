#include <vendor/bindings.hpp>

void slice(cl::Buffer &all, const void *region)
{
    all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, region);
}
