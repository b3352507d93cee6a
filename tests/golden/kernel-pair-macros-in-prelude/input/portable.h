/* Kernels take offsets in OpenCL only. Other compilers see the text without them. */
#ifdef __OPENCL_VERSION__
#define CLM_EITHER(opencl, other) opencl
#define CLM_ALSO(item) , item
#define CLM_OPENCL(code) code
#else
#define CLM_EITHER(opencl, other) other
#define CLM_ALSO(item)
#define CLM_OPENCL(code)
#endif

/* The build puts this file first. The kernels need nothing else from it, and the rest does not parse by itself. */
#ifndef CONFIGURED
__kernel void @NAME@ + (__global int *data)
#endif
