__kernel void add(__global int *data, int step) { data[get_global_id(0)] += step; }
