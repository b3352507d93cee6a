__kernel void amplify(__global int *samples_raw, int gain, const ulong samples_offset)
{
    __global int *samples = (__global int *)((__global char *)samples_raw + samples_offset);
    samples[get_global_id(0)] *= gain;
}
