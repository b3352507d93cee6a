kernel void bump(global char *p) { p[0] = p[1]; }
kernel void copy2(global int2 *p) { p[0] = p[1]; }
kernel void copy4(global int4 *p) { p[0] = p[1]; }
kernel void copy8(global int8 *p) { p[0] = p[1]; }
kernel void copy16(global int16 *p) { p[0] = p[1]; }
