kernel void clear(global int *a)
{
    *a = 0;
}
