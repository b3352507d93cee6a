// The type that is tested is that of another variable by the same name.
#include "parts.h"

static bool is_number(int parts)
{
    return std::is_integral<decltype(parts)>::value && parts;
}

int main()
{
    cl::Buffer whole(CL_MEM_READ_WRITE, 4096);
    std::vector<cl::Buffer> parts{whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &REGION)};
    BYTE_OF(parts[0]);
    return is_number(0);
}
