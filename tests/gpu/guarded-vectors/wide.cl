__kernel void add_by_cast(__global uint *words)
{
    __global uint4 *quads = (__global uint4 *)words;
    quads[get_global_id(0)] += (uint4)(1, 2, 3, 4);
}

__kernel void add_by_parameter(__global uint8 *octets)
{
    octets[get_global_id(0)] += (uint8)(16);
}

__kernel void flip_bytes(__global uchar *bytes)
{
    __global uchar16 *rows = (__global uchar16 *)bytes;
    rows[get_global_id(0)] = ~rows[get_global_id(0)];
}
