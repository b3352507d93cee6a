#include "error_codes.h"

#include <CL/cl_ext.h>
#include <string.h>
#include <strings.h>

#define CODE(name) CL_##name, "CL_" #name

static const ErrorCode codes[] = {
    {CODE(DEVICE_NOT_FOUND), "the platform has no device of that type", "`clmigrate devices` lists the devices.\n"},
    {CODE(DEVICE_NOT_AVAILABLE), "the device is there but cannot be used now", NULL},
    {CODE(COMPILER_NOT_AVAILABLE), "the device takes only binaries", NULL},
    {CODE(MEM_OBJECT_ALLOCATION_FAILURE), "the device has no room for a buffer or an image", NULL},
    {CODE(OUT_OF_RESOURCES), "the device lacks resources, or an earlier kernel faulted",
     "`clmigrate run --wait` names a command that faults.\n"},
    {CODE(OUT_OF_HOST_MEMORY), "the driver ran out of memory on the host", NULL},
    {CODE(PROFILING_INFO_NOT_AVAILABLE), "the queue does not profile, or the command has not ended", NULL},
    {CODE(MEM_COPY_OVERLAP), "the source and the target share bytes", NULL},
    {CODE(IMAGE_FORMAT_MISMATCH), "the two images have different formats", NULL},
    {CODE(IMAGE_FORMAT_NOT_SUPPORTED), "the device lacks that image format", NULL},
    {CODE(BUILD_PROGRAM_FAILURE), "the program does not compile; its build log says why", NULL},
    {CODE(MAP_FAILURE), "the region cannot be mapped into the host's memory", NULL},
    {CODE(MISALIGNED_SUB_BUFFER_OFFSET), "a sub-buffer's origin is not a multiple of the device's base alignment",
     "`clmigrate run --emulate -- COMMAND` runs the program as it is, in any language, at the cost of copies.\n"
     "`clmigrate SOURCES` rewrites a C or C++ project to pass the parent and an offset, which costs nothing.\n"
     "`clmigrate devices` prints each device's alignment.\n"},
    {CODE(EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), "a command that it waits for has failed",
     "`clmigrate run --wait` names the command.\n"},
    {CODE(COMPILE_PROGRAM_FAILURE), "the program does not compile; its build log says why", NULL},
    {CODE(LINKER_NOT_AVAILABLE), "the device has no linker", NULL},
    {CODE(LINK_PROGRAM_FAILURE), "the program does not link; its build log says why", NULL},
    {CODE(DEVICE_PARTITION_FAILED), "the device cannot be divided in that way", NULL},
    {CODE(KERNEL_ARG_INFO_NOT_AVAILABLE), "the program was not built from source with -cl-kernel-arg-info", NULL},
    {CODE(INVALID_VALUE), "a size, an offset, a pointer or the flags are not valid", NULL},
    {CODE(INVALID_DEVICE_TYPE), "there is no such type of device", NULL},
    {CODE(INVALID_PLATFORM), "the handle is no platform", NULL},
    {CODE(INVALID_DEVICE), "the handle is no device, or not one of the context", NULL},
    {CODE(INVALID_CONTEXT), "the handle is no context, or the objects belong to different ones", NULL},
    {CODE(INVALID_QUEUE_PROPERTIES), "the device lacks a property that the queue asks for", NULL},
    {CODE(INVALID_COMMAND_QUEUE), "the handle is no queue, or a kernel that faulted has killed the queue",
     "On NVIDIA's driver, a vector access through a misaligned sub-buffer does that.\n"
     "`clmigrate run --wait` names the kernel, and `clmigrate run --emulate` avoids the fault.\n"},
    {CODE(INVALID_HOST_PTR), "the host pointer and the flags do not agree", NULL},
    {CODE(INVALID_MEM_OBJECT), "the handle is no memory object, was released, or is of the wrong kind", NULL},
    {CODE(INVALID_IMAGE_FORMAT_DESCRIPTOR), "the image's format is not valid, or does not fit its buffer", NULL},
    {CODE(INVALID_IMAGE_SIZE), "the image is too large for the device", NULL},
    {CODE(INVALID_SAMPLER), "the handle is no sampler", NULL},
    {CODE(INVALID_BINARY), "the binary is damaged, or is for another device or driver", NULL},
    {CODE(INVALID_BUILD_OPTIONS), "the compiler does not know one of the options", NULL},
    {CODE(INVALID_PROGRAM), "the handle is no program", NULL},
    {CODE(INVALID_PROGRAM_EXECUTABLE), "the program has not been built for this device", NULL},
    {CODE(INVALID_KERNEL_NAME), "the program has no kernel of that name", NULL},
    {CODE(INVALID_KERNEL_DEFINITION), "the kernel's parameters differ between devices", NULL},
    {CODE(INVALID_KERNEL), "the handle is no kernel", NULL},
    {CODE(INVALID_ARG_INDEX), "the kernel has no argument with that index",
     "After a migration, the kernel may come from an old binary: see `clmigrate explain stale-binary`.\n"},
    {CODE(INVALID_ARG_VALUE), "the value does not suit the kernel's parameter", NULL},
    {CODE(INVALID_ARG_SIZE), "the size is not that of the kernel's parameter", NULL},
    {CODE(INVALID_KERNEL_ARGS), "an argument of the kernel was never set",
     "After a migration, it may be an offset: see `clmigrate explain offset-unset`.\n"},
    {CODE(INVALID_WORK_DIMENSION), "the number of dimensions is 0, or more than the device has", NULL},
    {CODE(INVALID_WORK_GROUP_SIZE),
     "the local size does not divide the global size, is too large, or is not the one that the kernel requires", NULL},
    {CODE(INVALID_WORK_ITEM_SIZE), "the local size is too large in one dimension", NULL},
    {CODE(INVALID_GLOBAL_OFFSET), "the global offset is too large", NULL},
    {CODE(INVALID_EVENT_WAIT_LIST), "the wait list and its length do not agree, or it holds what is no event", NULL},
    {CODE(INVALID_EVENT), "the handle is no event, or was released", NULL},
    {CODE(INVALID_OPERATION), "the object's flags or state, or the device, do not allow it", NULL},
    {CODE(INVALID_GL_OBJECT), "the OpenGL object is not valid", NULL},
    {CODE(INVALID_BUFFER_SIZE), "the size is 0, or more than the device can allocate at once", NULL},
    {CODE(INVALID_MIP_LEVEL), "the mipmap level is not valid", NULL},
    {CODE(INVALID_GLOBAL_WORK_SIZE), "the global size is missing, 0 or too large", NULL},
    {CODE(INVALID_PROPERTY), "a property is unknown, repeated or has a wrong value", NULL},
    {CODE(INVALID_IMAGE_DESCRIPTOR), "the image's type, sizes or pitches are not valid", NULL},
    {CODE(INVALID_COMPILER_OPTIONS), "the compiler does not know one of the options", NULL},
    {CODE(INVALID_LINKER_OPTIONS), "the linker does not know one of the options", NULL},
    {CODE(INVALID_DEVICE_PARTITION_COUNT), "the device has too few compute units for that division", NULL},
    {CODE(INVALID_PIPE_SIZE), "the pipe's packet size or count is not valid", NULL},
    {CODE(INVALID_DEVICE_QUEUE), "the handle is no queue on the device", NULL},
    {CODE(INVALID_SPEC_ID), "the program has no such specialization constant", NULL},
    {CODE(MAX_SIZE_RESTRICTION_EXCEEDED), "a pointer's memory is larger than the kernel declares", NULL},
    {CODE(PLATFORM_NOT_FOUND_KHR), "the loader found no driver", "`clmigrate devices` says what to install.\n"},
};

const ErrorCode *error_code_numbered(long number)
{
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (codes[i].number == number)
            return &codes[i];
    return NULL;
}

const ErrorCode *error_code_named(const char *name)
{
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (!strcasecmp(name, codes[i].name) || !strcasecmp(name, codes[i].name + strlen("CL_")))
            return &codes[i];
    return NULL;
}
