kernel void words(global T *a)
{
    *a = 0;
}
