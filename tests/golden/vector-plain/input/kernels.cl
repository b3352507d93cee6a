static ushort8 halve(__global const ushort8 *from)
{
    return *from / (ushort8)(2);
}

__kernel void wide(__global uchar *bytes)
{
    ((__global uchar16 *)bytes)[1] = ((__global uchar16 *)bytes)[0].sfedcba9876543210;
    ((__global ushort8 *)bytes)[2] = halve((__global const ushort8 *)bytes);
}

__kernel void words(__global uchar *bytes)
{
    *(__global uint *)(bytes + 64) = 0x01020304;
    ((__global ushort *)bytes)[40]++;
}
