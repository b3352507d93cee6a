#include "rig.h"

void transform(cl_mem data);

#ifdef WITH_TRANSFORM
#include <closed_transform.h>
void transform(cl_mem data)
{
    closed_transform(data);
}
#endif

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "none.cl");
    cl_buffer_region region = {rig.first, PART};
    transform(clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL));
    return rig_close(&rig);
}
