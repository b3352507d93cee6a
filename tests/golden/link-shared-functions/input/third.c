#define KERNEL "add_ten"
#include "apply.h"

void third(struct rig *rig, cl_mem data)
{
    apply(rig, data);
}
