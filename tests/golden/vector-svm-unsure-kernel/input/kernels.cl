kernel void bump(global char *p) { p[0] = p[1]; }
kernel void clear2(global int *p) { *(global int2 *)p = 0; }
kernel void clear4(global int *p) { *(global int4 *)p = 0; }
kernel void clear8(global int *p) { *(global int8 *)p = 0; }
kernel void clear16(global int *p) { *(global int16 *)p = 0; }
