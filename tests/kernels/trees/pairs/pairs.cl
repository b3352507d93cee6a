kernel void bytes(global int *a_raw, ulong a_offset)
{
    global int *a = (global int *)((global char *)a_raw + a_offset);
}

kernel void indexed(global int *a_raw, ulong a_offset)
{
    global int *a = (global int *)&((global uchar *)a_raw)[a_offset];
}

kernel void elements(global int *a_raw, ulong a_offset)
{
    global int *a = a_raw + a_offset;
}

kernel void narrow(global int *a_raw, uint a_offset)
{
    global int *a = (global int *)((global char *)a_raw + a_offset);
}

kernel void unused(global int *a_raw, ulong a_offset)
{
    *a_raw = 0;
}

kernel void renamed(global int *a_base_raw, int a_offset, ulong a_base_offset)
{
    global int *a = (global int *)((global char *)a_base_raw + a_base_offset);
}
