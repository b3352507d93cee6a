#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

struct Log {
    void note(cl_mem memory, int level);
    void note(cl_mem memory, const char *topic);
};

void Log::note(cl_mem, int) {}
void Log::note(cl_mem, const char *) {}

void note_row(Log &log, cl_mem table, size_t row)
{
    cl_buffer_region region = {row * 100, 100};
    cl_mem part = clCreateSubBuffer(table, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    auto level = LOG_LEVEL;
    log.note(part, level);
    clReleaseMemObject(part);
}
