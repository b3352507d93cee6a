/* Projects call headers of their own opencl.h too, so a name alone does not make a file Khronos's. */
#include "frontend/vendored.h"

#include "model/known_call.h"

#include <string.h>

bool is_foreign_header(const char *path, const char *bytes, size_t size)
{
    static const char *const foreign[] = {SUPPORT_HEADER, TABLE_HEADER, "clew.h", "clew.hpp", NULL};
    static const char *const marks[] = {"Khronos Group", "__OPENCL_CL_H"};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (g_strv_contains(foreign, name))
        return true;
    bool is_header = g_str_has_suffix(name, ".h") || g_str_has_suffix(name, ".hpp");
    bool is_extension = g_str_has_prefix(name, "cl_") && g_strrstr(path, "CL/cl_");
    static const char *const khronos[] = {"cl.h",     "cl.hpp",  "cl2.hpp",       "opencl.h",     "opencl.hpp",
                                          "cl_ext.h", "cl_gl.h", "cl_platform.h", "cl_version.h", NULL};
    if (!is_header || (!is_extension && !g_strv_contains(khronos, name)))
        return false;
    return memmem(bytes, MIN(size, 4096), marks[0], strlen(marks[0])) ||
           memmem(bytes, MIN(size, 4096), marks[1], strlen(marks[1]));
}
