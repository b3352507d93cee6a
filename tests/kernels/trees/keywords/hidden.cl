#define QUALIFIER(name) __##name
#define ENTRY QUALIFIER(kernel) void

ENTRY hidden(global int *a)
{
    a[get_global_id(0)] = 0;
}
