kernel void plain(global int *a, int N)
{
    *a = 0;
}
