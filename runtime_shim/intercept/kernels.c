/* Kernels, their arguments, and launches. */
#include "intercept/enqueue.h"

#include "checks/check.h"
#include "track/devices.h"
#include "track/state.h"

#include <string.h>

static void note_kernel(cl_kernel handle, cl_program source)
{
    const Layout *layout = layout_query(handle);
    if (!layout)
        return;
    Site site = site_here();
    shim_lock();
    const Program *program = object_find(OBJECT_PROGRAM, source);
    Kernel *kernel = kernel_add(handle, layout, site);
    kernel->from_source = program && program->from_source;
    NOTIFY(kernel_created, kernel);
    shim_unlock();
}

INTERCEPT_CREATION(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *status),
                   (program, name, status), note_kernel(handle, program))

INTERCEPT(clCreateKernelsInProgram, (cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count),
          (program, room, kernels, count))
{
    cl_uint own_count = 0;
    count = count || !kernels ? count : &own_count;
    cl_int status = driver.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count && i < room; i++)
        note_kernel(kernels[i], program);
    return status;
}

static void note_clone(cl_kernel clone, cl_kernel source)
{
    Site site = site_here();
    shim_lock();
    const Kernel *original = object_find(OBJECT_KERNEL, source);
    if (original)
        kernel_copy_arguments(kernel_add(clone, original->layout, site), original);
    shim_unlock();
}

INTERCEPT_CREATION(cl_kernel, clCloneKernel, (cl_kernel source, cl_int *status), (source, status),
                   note_clone(handle, source))

INTERCEPT_COUNT(cl_kernel, clRetainKernel, note_retain(OBJECT_KERNEL, handle))
INTERCEPT_COUNT(cl_kernel, clReleaseKernel, note_release(OBJECT_KERNEL, handle))

/* The record needs no hold between the two: the program has a reference for as long as its call lasts. */
static void begin_setting(Setting *setting, cl_kernel kernel, Undo *undo)
{
    shim_lock();
    setting->kernel = object_find(OBJECT_KERNEL, kernel);
    if (setting->kernel) {
        NOTIFY(setting_argument, setting);
        kernel_set(setting, undo);
    }
    shim_unlock();
}

static cl_int end_setting(const Setting *setting, const Undo *undo, cl_int status)
{
    if (!setting->kernel || status == CL_SUCCESS)
        return status;
    shim_lock();
    kernel_unset(setting, undo);
    NOTIFY(argument_refused, setting, status);
    shim_unlock();
    return status;
}

static cl_int note_view(cl_kernel handle, cl_uint index, const cl_ulong *region)
{
    shim_lock();
    Kernel *kernel = object_find(OBJECT_KERNEL, handle);
    if (kernel && index < (cl_uint)kernel->layout->count) {
        kernel->arguments[index].view_offset = region[0];
        kernel->arguments[index].view_size = region[1];
        NOTIFY(view_set, kernel, (int)index);
    }
    shim_unlock();
    return CL_SUCCESS;
}

INTERCEPT(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
          (kernel, index, size, value))
{
    if (index & VIEW_REGION_FLAG && size == 2 * sizeof(cl_ulong) && value)
        return note_view(kernel, index & ~VIEW_REGION_FLAG, value);
    Setting setting = {.index = index, .size = size, .address = value};
    if (value && size >= sizeof setting.value)
        memcpy(&setting.value, value, sizeof setting.value);
    else if (value)
        memcpy(&setting.value, value, size);
    Undo undo;
    begin_setting(&setting, kernel, &undo);
    return end_setting(&setting, &undo, driver.clSetKernelArg(kernel, index, size, value));
}

static void need_system_svm(cl_kernel kernel, const Setting *setting)
{
    cl_context context;
    if (driver.clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS)
        return;
    cl_device_svm_capabilities had = context_svm(context);
    shim_lock();
    if (setting)
        setting->kernel->has_system_memory = true;
    NOTIFY(needing_svm, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, had, setting);
    shim_unlock();
}

static bool is_system_memory(const void *pointer)
{
    shim_lock();
    bool known = !pointer || svm_holding(pointer) || object_find(OBJECT_MEMORY, pointer);
    shim_unlock();
    return !known;
}

INTERCEPT(clSetKernelArgSVMPointer, (cl_kernel kernel, cl_uint index, const void *pointer), (kernel, index, pointer))
{
    Setting setting = {NULL, index, sizeof pointer, pointer, (uintptr_t)pointer, .by_svm_setter = true};
    Undo undo;
    begin_setting(&setting, kernel, &undo);
    if (setting.kernel && is_system_memory(pointer))
        need_system_svm(kernel, &setting);
    return end_setting(&setting, &undo, driver.clSetKernelArgSVMPointer(kernel, index, pointer));
}

INTERCEPT(clSetKernelExecInfo, (cl_kernel handle, cl_kernel_exec_info name, size_t size, const void *value),
          (handle, name, size, value))
{
    if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool) && value &&
        *(const cl_bool *)value)
        need_system_svm(handle, NULL);
    cl_int status = driver.clSetKernelExecInfo(handle, name, size, value);
    shim_lock();
    Kernel *kernel = object_find(OBJECT_KERNEL, handle);
    if (kernel && status == CL_SUCCESS && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        kernel_set_indirect(kernel, value, size / sizeof(void *));
    shim_unlock();
    return status;
}

INTERCEPT_ENQUEUE(clEnqueueNDRangeKernel,
                  (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *origin,
                   const size_t *global, const size_t *local, WAITING),
                  (queue, kernel, dimensions, origin, global, local, WAITED), .kernel = kernel)

INTERCEPT_ENQUEUE(clEnqueueTask, (cl_command_queue queue, cl_kernel kernel, WAITING), (queue, kernel, WAITED),
                  .kernel = kernel)

typedef void(CL_CALLBACK *NativeKernel)(void *);

INTERCEPT_ENQUEUE(clEnqueueNativeKernel,
                  (cl_command_queue queue, NativeKernel function, void *block, size_t size, cl_uint count,
                   const cl_mem *buffers, const void **places, WAITING),
                  (queue, function, block, size, count, buffers, places, WAITED), .buffers = buffers,
                  .buffer_count = count, .is_native = true)
