__kernel void fresh_cast(__global float *v_raw, const ulong v_offset)
{
    __global float *v = (__global float *)((__global char *)v_raw + v_offset);
    vstore4(vload4(0, v) + 1, 0, v);
    ((__global float4 *)v)[1] = 2;
}

__kernel void proven_cast(__global float *v_raw, const ulong v_offset)
{
    __global float *v = (__global float *)((__global char *)v_raw + v_offset);
    ((__global float4 *)v)[1] = 3;
}

__kernel void fresh_atomic(__global float *v_raw, const ulong v_offset)
{
    __global float *v = (__global float *)((__global char *)v_raw + v_offset);
    atom_inc((volatile __global long *)v);
}
