/* The one table of OpenCL calls. It yields the layer's dispatch table, the symbols that preloading
 * looks up, and `driver`, through which the shim reaches whatever lies below it.
 *
 * To intercept another call, add its name here and define it with INTERCEPT in intercept/. */
#ifndef SHIM_DRIVER_H
#define SHIM_DRIVER_H

#include <CL/cl.h>

/* clang-format off */
#define PROGRAM_CALLS(X)                                                                                          \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL)                            \
    X(clCreateProgramWithBuiltInKernels) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram)                   \
    X(clGetProgramBuildInfo) X(clRetainProgram) X(clReleaseProgram)

#define INTERCEPTED_CALLS(X)                                                                                      \
    X(clCreateContext) X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext)                          \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue)                         \
    X(clReleaseCommandQueue) X(clFlush) X(clFinish)                                                               \
    X(clCreateSampler) X(clCreateSamplerWithProperties) X(clRetainSampler) X(clReleaseSampler)                    \
    X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreatePipe)                        \
    X(clCreateImage) X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D)                         \
    X(clRetainMemObject) X(clReleaseMemObject) X(clGetMemObjectInfo) X(clSetMemObjectDestructorCallback)          \
    PROGRAM_CALLS(X)                                                                                              \
    X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) X(clRetainKernel) X(clReleaseKernel)           \
    X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo)                                          \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel)                                           \
    X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer)                  \
    X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect)                             \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage)                      \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMigrateMemObjects)                     \
    X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject)                                         \
    X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill)                   \
    X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) X(clEnqueueSVMMigrateMem)                                             \
    X(clEnqueueMarker) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrier) X(clEnqueueBarrierWithWaitList)         \
    X(clEnqueueWaitForEvents) X(clWaitForEvents) X(clGetEventInfo) X(clSetEventCallback)                          \
    X(clCreateUserEvent) X(clSetUserEventStatus) X(clRetainEvent) X(clReleaseEvent)                               \
    X(clGetEventProfilingInfo) X(clGetImageInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                             \
    X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform)

/* Calls that the shim makes and has no need to see. */
#define OTHER_CALLS(X)                                                                                            \
    X(clGetPlatformIDs) X(clGetContextInfo) X(clGetCommandQueueInfo) X(clGetKernelInfo)                           \
    X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo) X(clGetProgramInfo)
/* clang-format on */

#define DRIVER_FIELD(name) __typeof__ (&(name))(name);
typedef struct {
    INTERCEPTED_CALLS(DRIVER_FIELD)
    OTHER_CALLS(DRIVER_FIELD)
} Driver;

/* Never call it with the shim's lock held: a driver may run the program's callbacks inside any call. */
extern Driver driver;

#endif
