__kernel void scale(__global float *values, float factor)
{
    values[get_global_id(0)] *= factor;
}
