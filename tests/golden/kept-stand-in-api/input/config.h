/* The build writes this file, with 0 where it finds no OpenCL. */
#define WITH_OPENCL 1
