/* Each `*` is judged by the words before it and the character after it. Comments count too: a false alarm
 * costs only a copy. */
#include "emulate/constness.h"

#include "track/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_in_words(char character)
{
    return isalnum((unsigned char)character) || isspace((unsigned char)character) || character == '_';
}

static bool has_word(const char *start, const char *end, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), word, length)); at += length)
        if ((at == start || !isalnum((unsigned char)at[-1])) && isspace((unsigned char)at[length]))
            return true;
    return false;
}

static bool ends_type(const char *star)
{
    static const char *const qualifiers[] = {"const", "volatile", "restrict", "__restrict"};
    const char *next = star + 1 + strspn(star + 1, " \t*");
    for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
        if (!strncmp(next, qualifiers[i], strlen(qualifiers[i])))
            next += strlen(qualifiers[i]) + strspn(next + strlen(qualifiers[i]), " \t");
    return *next == ')' || *next == '\n' || *next == '\r';
}

static bool names_writable_pointer(const char *text, const char *star)
{
    const char *start = star;
    while (start > text && is_in_words(start[-1]))
        start--;
    if (start + strspn(start, " \t\r\n") == star || has_word(start, star, "const") ||
        has_word(start, star, "constant") || has_word(start, star, "local"))
        return false;
    return ends_type(star) || has_word(start, star, "typedef");
}

bool text_honours_const(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "*#")); at++)
        if (*at == '*' ? names_writable_pointer(text, at)
                       : !strncmp(at + 1 + strspn(at + 1, " \t"), "include", strlen("include")))
            return false;
    return true;
}

/* True also if the driver does not tell. */
static bool build_mentions(cl_program program, cl_device_id device, cl_program_build_info name, const char *words)
{
    size_t size = 0;
    below.clGetProgramBuildInfo(program, device, name, 0, NULL, &size);
    char *text = allocate(size + 1);
    bool mentions = below.clGetProgramBuildInfo(program, device, name, size, text, NULL) || strstr(text, words);
    free(text);
    return mentions;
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
        honours = !build_mentions(program, devices[i], CL_PROGRAM_BUILD_LOG, "discards") &&
                  !build_mentions(program, devices[i], CL_PROGRAM_BUILD_OPTIONS, " -w");
    free(devices);
    return honours;
}
