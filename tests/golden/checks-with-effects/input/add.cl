__kernel void counted(__global int *data) { data[get_global_id(0)] += 1; }
__kernel void logged(__global int *data) { data[get_global_id(0)] += 1; }
__kernel void wrapped(__global int *data) { data[get_global_id(0)] += 1; }
__kernel void quiet(__global int *data) { data[get_global_id(0)] += 1; }
