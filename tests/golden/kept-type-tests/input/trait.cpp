#include "parts.h"

template <class T> static bool is_buffer(const T &)
{
    return std::is_same<T, cl::Buffer>::value;
}

int main()
{
    cl::Buffer whole(CL_MEM_READ_WRITE, 4096);
    std::vector<cl::Buffer> parts{whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &REGION)};
    BYTE_OF(parts[0]);
    return is_buffer(parts[0]);
}
