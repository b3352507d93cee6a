ENTRY void add(GLOBAL int *data)
{
    data[get_global_id(0)] += 1;
}
