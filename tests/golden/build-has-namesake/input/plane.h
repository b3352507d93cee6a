#include "fixture.h"

struct Plane {
    cl_mem buffer;
};
