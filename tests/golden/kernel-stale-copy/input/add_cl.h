static const char add_cl[] =
    "__kernel void add(__global int *data, int step)\n"
    "{\n"
    "    data[get_global_id(0)] += step;\n"
    "}\n";
