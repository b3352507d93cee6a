#ifdef __CUDACC__
__device__ void scale(float *p) { scale_with_cuda(p); }
#else
void scale(__global float *p)
{
    *(__global float8 *)p *= 2.0f;
}
#endif
