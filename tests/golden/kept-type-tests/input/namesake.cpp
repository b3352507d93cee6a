#include "parts.h"

template <class T> int span(const T &)
{
    return 0;
}
template <> int span<cl::Buffer>(const cl::Buffer &)
{
    return 1;
}

int main()
{
    cl::Buffer whole(CL_MEM_READ_WRITE, 4096);
    std::vector<cl::Buffer> parts{whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &REGION)};
    BYTE_OF(parts[0]);
    return span(whole);
}
