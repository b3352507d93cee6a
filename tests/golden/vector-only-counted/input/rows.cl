/* No sub-buffer leads here, so the default only counts the first access. */
__kernel void rows(__global float *table, int pitch)
{
    *(__global float4 *)(table + pitch * get_global_id(0)) = 1;
    *(__global float4 *)(table + 4 * get_global_id(0)) = 2;
}
