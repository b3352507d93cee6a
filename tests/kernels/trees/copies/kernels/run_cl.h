static const char run_cl[] = "kernel void run(global int *a) { *a = 0; }";
