/* Programs. Those from source are built with argument names, and still report their own options. */
#define HANDLED true /* the emulation also needs to know the parameters */
#include "intercept/intercept.h"

#include "track/kernel.h"
#include "track/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAMES_OPTION "-cl-kernel-arg-info"

typedef void(CL_CALLBACK *BuildCallback)(cl_program, void *);

static void note_program(cl_program handle, bool from_source)
{
    Site site = site_here();
    shim_lock();
    program_add(handle, from_source, site);
    shim_unlock();
}

INTERCEPT_CREATION(cl_program, clCreateProgramWithSource,
                   (cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *status),
                   (context, count, texts, lengths, status), note_program(handle, true))

INTERCEPT_CREATION(cl_program, clCreateProgramWithBinary,
                   (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
                    const unsigned char **binaries, cl_int *statuses, cl_int *status),
                   (context, count, devices, lengths, binaries, statuses, status), note_program(handle, false))

INTERCEPT_CREATION(cl_program, clCreateProgramWithIL,
                   (cl_context context, const void *code, size_t length, cl_int *status),
                   (context, code, length, status), note_program(handle, false))

INTERCEPT_CREATION(cl_program, clCreateProgramWithBuiltInKernels,
                   (cl_context context, cl_uint count, const cl_device_id *devices, const char *names, cl_int *status),
                   (context, count, devices, names, status), note_program(handle, false))

INTERCEPT_CREATION(cl_program, clLinkProgram,
                   (cl_context context, cl_uint count, const cl_device_id *devices, const char *options, cl_uint inputs,
                    const cl_program *input_list, BuildCallback notify, void *data, cl_int *status),
                   (context, count, devices, options, inputs, input_list, notify, data, status),
                   note_program(handle, true))

INTERCEPT_COUNT(cl_program, clRetainProgram, note_retain(OBJECT_PROGRAM, handle))
INTERCEPT_COUNT(cl_program, clReleaseProgram, note_release(OBJECT_PROGRAM, handle))

/* The options to build with, for the caller to free, or NULL if the given ones will do. */
static char *with_names(cl_program handle, const char *given)
{
    char *options = NULL;
    given = given ? given : "";
    shim_lock();
    Program *program = object_find(OBJECT_PROGRAM, handle);
    if (program) {
        free(program->options);
        program->options = NULL;
    }
    if (program && program->from_source && !strstr(given, NAMES_OPTION)) {
        size_t size = sizeof NAMES_OPTION + 1 + strlen(given);
        options = allocate(size);
        snprintf(options, size, "%s %s", NAMES_OPTION, given);
        program->options = strdup(given);
    }
    shim_unlock();
    return options;
}

INTERCEPT(clBuildProgram,
          (cl_program program, cl_uint count, const cl_device_id *devices, const char *given, BuildCallback notify,
           void *data),
          (program, count, devices, given, notify, data))
{
    char *options = with_names(program, given);
    cl_int status = driver.clBuildProgram(program, count, devices, options ? options : given, notify, data);
    free(options);
    return status;
}

INTERCEPT(clCompileProgram,
          (cl_program program, cl_uint count, const cl_device_id *devices, const char *given, cl_uint headers,
           const cl_program *header_list, const char **names, BuildCallback notify, void *data),
          (program, count, devices, given, headers, header_list, names, notify, data))
{
    char *options = with_names(program, given);
    cl_int status = driver.clCompileProgram(program, count, devices, options ? options : given, headers, header_list,
                                            names, notify, data);
    free(options);
    return status;
}

/* False if the shim left the program's options alone. */
static bool answer_options(cl_program handle, size_t room, void *value, size_t *size, cl_int *status)
{
    shim_lock();
    const Program *program = object_find(OBJECT_PROGRAM, handle);
    size_t needed = program && program->options ? strlen(program->options) + 1 : 0;
    *status = value && room < needed ? CL_INVALID_VALUE : CL_SUCCESS;
    if (needed && value && room >= needed)
        memcpy(value, program->options, needed);
    shim_unlock();
    if (needed && size)
        *size = needed;
    return needed != 0;
}

INTERCEPT(clGetProgramBuildInfo,
          (cl_program program, cl_device_id device, cl_program_build_info name, size_t room, void *value, size_t *size),
          (program, device, name, room, value, size))
{
    cl_int status;
    size_t unused;
    if (name == CL_PROGRAM_BUILD_OPTIONS && !driver.clGetProgramBuildInfo(program, device, name, 0, NULL, &unused) &&
        answer_options(program, room, value, size, &status))
        return status;
    return driver.clGetProgramBuildInfo(program, device, name, room, value, size);
}
