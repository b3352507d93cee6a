/* One description serves both images. Each site is blamed on the image that is made from it. */
#include "rig.h"

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "none.cl");
    cl_image_format format = {CL_R, CL_FLOAT};
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = PART};
    cl_buffer_region region = {rig.first, PART * sizeof(float)};
    cl_mem source = clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    description.buffer = source;
    clReleaseMemObject(clCreateImage(rig.context, 0, &format, &description, NULL, NULL));
    region.origin += region.size;
    cl_mem target = clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    description.buffer = target;
    clReleaseMemObject(clCreateImage(rig.context, 0, &format, &description, NULL, NULL));
    return rig_close(&rig);
}
