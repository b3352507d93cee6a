/* What all files of the emulation share: the driver below, the records, and the lock.
 *
 * A command on a sliced parent may become several, which no other thread's command may come between. So they
 * are enqueued with the lock held, and never as blocking calls. Calls that can run the program's callbacks
 * are left until the lock is given up. All functions outside calls/ expect the lock, unless they say otherwise. */
#ifndef SHIM_LAYER_H
#define SHIM_LAYER_H

#include "emulate/emulate.h"
#include "track/objects.h"
#include "track/range.h"

/* clang-format off */
#define EMULATED_CALLS(X)                                                                                         \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue)                         \
    X(clReleaseCommandQueue) X(clFinish)                                                                          \
    X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clRetainMemObject)                   \
    X(clReleaseMemObject) X(clGetMemObjectInfo) X(clSetMemObjectDestructorCallback)                               \
    X(clCreateImage) X(clCreateImageWithProperties) X(clGetImageInfo)                                             \
    X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) X(clRetainKernel) X(clReleaseKernel)           \
    X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clEnqueueNDRangeKernel) X(clEnqueueTask)                      \
    X(clEnqueueNativeKernel)                                                                                      \
    X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer)                  \
    X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect)                             \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage)                      \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMigrateMemObjects)                     \
    X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject)                                         \
    X(clCreateUserEvent) X(clSetUserEventStatus) X(clRetainEvent) X(clReleaseEvent) X(clGetEventInfo)             \
    X(clGetEventProfilingInfo) X(clSetEventCallback)                                                              \
    X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform)
/* clang-format on */

/* They are defined in calls/, and take the lock themselves. */
#define EMULATED_DECLARATION(name) __typeof__(name) emulate_##name;
EMULATED_CALLS(EMULATED_DECLARATION)

extern Driver below;
extern EmulationListener listener;
extern ObjectTable records;

/* A thread may take it again. */
void emulation_lock(void);
void emulation_unlock(void);

/* Each is done once the lock has been given up. The first two take NULL. */
void release_buffer_later(cl_mem buffer);
void release_event_later(cl_event event);
void flush_later(cl_command_queue queue);

/* The program's own retain and release of a record. Both take the lock, and ignore unknown handles. */
void count_retain(ObjectKind kind, const void *handle);
void count_release(ObjectKind kind, const void *handle);

/* Neither waits. A command that failed has ended too. */
cl_int event_status(cl_event event);

static inline bool event_ended(cl_event event)
{
    return event_status(event) <= CL_COMPLETE;
}

/* Tells the listener why the current call fails, and returns `status`. */
cl_int refuse(cl_int status, const char *reason);

#endif
