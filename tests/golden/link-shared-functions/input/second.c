#define KERNEL "add_one"
#include "apply.h"

void second(struct rig *rig, cl_mem data)
{
    apply(rig, data);
}
