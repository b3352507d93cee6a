void bump(__global float4 &x)
{
    x += 1;
}

template <class T> void twice(T &x)
{
    x *= 2;
}

__kernel void lent(__global float4 *p)
{
    bump(p[0]);
}

__kernel void lent_to_template(__global float4 *p)
{
    twice(p[0]);
}

__kernel void assigned(__global float4 *p)
{
    p[0] = 1;
}
