#include "parts.h"
#include <typeinfo>

int main()
{
    cl::Buffer whole(CL_MEM_READ_WRITE, 4096);
    std::vector<cl::Buffer> parts{whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &REGION)};
    BYTE_OF(parts[0]);
    return typeid(parts[0]) != typeid(whole);
}
