kernel void chosen(global T *a)
{
    *a = 0;
}
