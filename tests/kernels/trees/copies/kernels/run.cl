kernel void run(global int *a)
{
    *a = 0;
}
