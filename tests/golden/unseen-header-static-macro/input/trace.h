/* Only another build reads this header. */
void trace_buffer(cl_mem buffer);
#define TRACE() trace_buffer(last)
