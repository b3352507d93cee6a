/* Projects call headers of their own opencl.h, and Khronos's by other names, so only the text tells them apart. */
#include "frontend/vendored.h"

#include "model/known_call.h"

#include <string.h>

static bool holds(const char *bytes, size_t size, const char *text)
{
    return memmem(bytes, size, text, strlen(text)) != NULL;
}

static bool has_khronos_guard(const char *bytes, size_t size)
{
    static const char *const guards[] = {"#ifndef CL_HPP_\n",  "#ifndef CL_HPP_\r",     "#ifndef __OPENCL_CL_",
                                         "#ifndef OPENCL_CL_", "#ifndef __OPENCL_H",    "#ifndef __CL_PLATFORM_H",
                                         "#ifndef __CL_EXT_H", "#ifndef __CL_VERSION_H"};
    for (size_t i = 0; i < G_N_ELEMENTS(guards); i++)
        if (holds(bytes, size, guards[i]))
            return true;
    return false;
}

bool is_foreign_header(const char *path, const char *bytes, size_t size)
{
    enum { NOTICE_SIZE = 4096 };
    static const char *const foreign[] = {SUPPORT_HEADER, TABLE_HEADER, "clew.h", "clew.hpp", NULL};
    static const char *const khronos[] = {"cl.h",     "cl.hpp",  "cl2.hpp",       "opencl.h",     "opencl.hpp",
                                          "cl_ext.h", "cl_gl.h", "cl_platform.h", "cl_version.h", NULL};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (g_strv_contains(foreign, name))
        return true;
    if (!strstr(name, ".h"))
        return false;
    bool has_its_name = g_strv_contains(khronos, name) || (g_str_has_prefix(name, "cl_") && g_strrstr(path, "CL/cl_"));
    if (holds(bytes, MIN(size, NOTICE_SIZE), "Khronos Group"))
        return has_its_name || has_khronos_guard(bytes, size);
    return has_its_name && has_khronos_guard(bytes, size);
}
