#include "parts.h"

static int kind(const cl::Buffer &)
{
    return 1;
}

template <class T> static int kind(const T &)
{
    return 0;
}

int main()
{
    cl::Buffer whole(CL_MEM_READ_WRITE, 4096);
    std::vector<cl::Buffer> parts{whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &REGION)};
    BYTE_OF(parts[0]);
    return kind(parts[0]) - kind(whole);
}
