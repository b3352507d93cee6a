__kernel void add(__global int *data
#ifdef WITH_A
                  , int a
#endif
#ifdef WITH_B
                  , int b
#endif
#ifdef WITH_C
                  , int c
#endif
#ifdef WITH_D
                  , int d
#endif
#ifdef WITH_E
                  , int e
#endif
)
{
    data[get_global_id(0)] += 1;
}
