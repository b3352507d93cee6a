// Blurs a band of rows vertically, four pixels per work-item.
// `band` starts one row above the first row of `result`.
__kernel void blur(__global const float *restrict band, __global float *restrict result, int quads_per_row)
{
    size_t i = get_global_id(0);
    float4 above = ((__global const float4 *)band)[i];
    float4 middle = ((__global const float4 *)band)[i + quads_per_row];
    float4 below = ((__global const float4 *)band)[i + 2 * quads_per_row];
    ((__global float4 *)result)[i] = 0.25f * above + 0.5f * middle + 0.25f * below;
}
