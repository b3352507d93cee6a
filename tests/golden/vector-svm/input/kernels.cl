__kernel void whole(__global float4 *v) { v[0] = 1; }
__kernel void stepped(__global float4 *v) { v[0] = 2; }
__kernel void interior(__global float4 *v) { v[0] = 3; }
