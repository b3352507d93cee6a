#include "tile.h"

void first(struct rig *rig)
{
    last = rig->all;
}
