#define KERNEL "add_hundred"
#include "apply.h"

void whole(struct rig *rig, cl_mem data)
{
    apply(rig, data);
}
