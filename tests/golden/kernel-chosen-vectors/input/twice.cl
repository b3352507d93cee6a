#ifndef DEFAULTED
#define DEFAULTED float
#endif

#define JOIN(a, b) a##b
#define VECTOR(scalar, lanes) JOIN(scalar, lanes)
typedef VECTOR(float, LANES) pasted_type;

#if WIDTH == 1
typedef float compared_type;
#elif WIDTH == 4
typedef float4 compared_type;
#endif

__kernel void sized(__global SIZED *data)
{
    data[get_global_id(0)] *= 2;
}

__kernel void named(__global NAMED *data)
{
    data[get_global_id(0)] *= 2;
}

__kernel void defaulted(__global DEFAULTED *data)
{
    data[get_global_id(0)] *= 2;
}

__kernel void pasted(__global pasted_type *data)
{
    data[get_global_id(0)] *= 2;
}

__kernel void compared(__global compared_type *data)
{
    data[get_global_id(0)] *= 2;
}
