#include "other_library.h"

#include "clmigrate_view.h"

cl_mem other_library_view(cl_mem parent, size_t first, size_t words)
{
    cl_buffer_region region = {first * sizeof(cl_uint), words * sizeof(cl_uint)};
    return clmCreateView(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}
