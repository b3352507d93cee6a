#define v 3

__kernel void shift(__global float8 *data)
{
    data[0] = v + skew;
}
