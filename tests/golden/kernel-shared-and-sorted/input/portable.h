#ifdef __CUDACC__
#define ENTRY __global__
#define GLOBAL
#else
#define ENTRY __kernel
#define GLOBAL __global
#endif
