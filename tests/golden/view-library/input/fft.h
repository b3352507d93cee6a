int fft_forward(cl_mem values, size_t first, size_t count);
int fft_inverse(cl_mem values, size_t first, size_t count);
