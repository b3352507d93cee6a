/* Comments are blanked, and each `*` is then judged by the words before it and what follows it. In doubt a text
 * does not honour const: a false alarm costs only a copy. */
#include "emulate/constness.h"

#include "emulate/words.h"
#include "track/state.h"

#include <stdlib.h>
#include <string.h>

/* Neither a name nor an operand follows: the `*` ends a cast, a macro or a macro's argument. */
static bool ends_type(const char *star)
{
    const char *next = star + strspn(star, " \t*");
    while (is_among(next, end_of_name(next), " const volatile restrict private "))
        next = end_of_name(next) + strspn(end_of_name(next), " \t");
    return !*next || strchr("),>\\\r\n", *next);
}

static bool names_writable_pointer(const char *text, const char *star, bool in_typedef)
{
    return (in_typedef || ends_type(star)) && !is_qualified(text, star, " const constant local ");
}

static char *end_of_literal(char *quote)
{
    char *at = quote + 1;
    while (*at && *at != *quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

/* NULL if none starts here. */
static char *end_of_comment(char *at)
{
    if (at[1] != '*')
        return at[1] == '/' ? at + strcspn(at, "\r\n") : NULL;
    char *end = strstr(at + 2, "*/");
    return end ? end + 2 : strchr(at, '\0');
}

static void blank_comments(char *text)
{
    for (char *at = text, *end; (at = strpbrk(at, "/\"'")); at = end ? end : at + 1) {
        end = *at == '/' ? end_of_comment(at) : end_of_literal(at);
        if (end && *at == '/')
            memset(at, ' ', (size_t)(end - at));
    }
}

bool text_honours_const(char *text)
{
    bool in_typedef = false;
    blank_comments(text);
    for (const char *at = text; *at; at = is_in_name(*at) ? end_of_name(at) : at + 1) {
        if (is_among(at, end_of_name(at), " include union typeof decltype asm diagnostic ") ||
            (*at == '*' && names_writable_pointer(text, at, in_typedef)))
            return false;
        in_typedef = is_among(at, end_of_name(at), " typedef ") || (in_typedef && *at != ';' && *at != '{');
    }
    return !text_has_const_sink(text);
}

/* For the caller to free. NULL if the driver does not tell. */
static char *build_text(cl_program program, cl_device_id device, cl_program_build_info name)
{
    size_t size = 0;
    below.clGetProgramBuildInfo(program, device, name, 0, NULL, &size);
    char *text = allocate(size + 1);
    if (below.clGetProgramBuildInfo(program, device, name, size, text, NULL) == CL_SUCCESS)
        return text;
    free(text);
    return NULL;
}

static bool silences_warnings(const char *options)
{
    return !strncmp(options, "-w", strlen("-w")) || strstr(options, " -w") || strstr(options, "-Wno");
}

/* A macro among the options ends at the next option, so any `*` there may end a type. */
static bool honours_on_device(cl_program program, cl_device_id device)
{
    char *log = build_text(program, device, CL_PROGRAM_BUILD_LOG);
    char *options = build_text(program, device, CL_PROGRAM_BUILD_OPTIONS);
    bool honours = log && !strstr(log, "discards") && !strstr(log, "incompatible") && options &&
                   !silences_warnings(options) && !strchr(options, '*') && text_honours_const(options);
    free(log);
    free(options);
    return honours;
}

bool build_honours_const(cl_kernel kernel)
{
    cl_program program = NULL;
    size_t size = 0;
    below.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    below.clGetProgramInfo(program, CL_PROGRAM_DEVICES, 0, NULL, &size);
    cl_device_id *devices = allocate(size);
    bool honours = below.clGetProgramInfo(program, CL_PROGRAM_DEVICES, size, devices, NULL) == CL_SUCCESS;
    for (size_t i = 0; honours && i < size / sizeof *devices; i++)
        honours = honours_on_device(program, devices[i]);
    free(devices);
    return honours;
}
