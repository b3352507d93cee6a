/* The few declarations of elfutils' libdw.h and libdwfl.h that are needed, then the search. */
#include "command/lines.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { TAG_INLINED_CALL = 0x1d, AT_FOLDER = 0x1b, AT_CALL_FILE = 0x58, AT_CALL_LINE = 0x59 };

typedef struct {
    void *address, *unit, *abbreviation;
    long padding;
} Die;

typedef struct {
    unsigned code, form;
    void *value, *unit;
} DieAttribute;

typedef struct {
    void *find_elf, *find_debuginfo, *section_address, *debuginfo_path;
} DwflCallbacks;

/* clang-format off */
#define LIBDW_CALLS(X)                                                                                     \
    X(void *, dwfl_begin, const DwflCallbacks *)                                                           \
    X(void *, dwfl_report_elf, void *, const char *, const char *, int, uint64_t, bool)                    \
    X(int, dwfl_report_end, void *, void *, void *)                                                        \
    X(Die *, dwfl_module_nextcu, void *, Die *, uint64_t *)                                                \
    X(void, dwfl_end, void *)                                                                              \
    X(int, dwfl_standard_find_debuginfo, void)                                                             \
    X(int, dwarf_haspc, Die *, uint64_t)                                                                   \
    X(void *, dwarf_getsrc_die, Die *, uint64_t)                                                           \
    X(const char *, dwarf_linesrc, void *, void *, void *)                                                 \
    X(int, dwarf_lineno, void *, int *)                                                                    \
    X(int, dwarf_getsrcfiles, Die *, void **, size_t *)                                                    \
    X(const char *, dwarf_filesrc, void *, size_t, void *, void *)                                         \
    X(int, dwarf_child, Die *, Die *)                                                                      \
    X(int, dwarf_siblingof, Die *, Die *)                                                                  \
    X(int, dwarf_tag, Die *)                                                                               \
    X(DieAttribute *, dwarf_attr, Die *, unsigned, DieAttribute *)                                         \
    X(int, dwarf_formudata, DieAttribute *, uint64_t *)                                                    \
    X(const char *, dwarf_formstring, DieAttribute *)
/* clang-format on */

#define LIBDW_FIELD(type, name, ...) type (*(name))(__VA_ARGS__);
static struct {
    LIBDW_CALLS(LIBDW_FIELD)
} libdw;

typedef struct {
    const LineSearch *search;
    size_t index;
    Die *unit;
    uint64_t address;
} Frame;

static bool open_libdw(void)
{
    void *library = dlopen("libdw.so.1", RTLD_LAZY);
    bool whole = library != NULL;
#define LIBDW_LOOK_UP(type, name, ...) whole = whole && (libdw.name = (__typeof__(libdw.name))dlsym(library, #name));
    LIBDW_CALLS(LIBDW_LOOK_UP)
    return whole;
}

static bool tell_line(const Frame *frame, const char *file, uint64_t line)
{
    DieAttribute attribute;
    char path[2 * PATH_MAX];
    const char *folder = libdw.dwarf_formstring(libdw.dwarf_attr(frame->unit, AT_FOLDER, &attribute));
    if (!file)
        return false;
    bool joined = *file != '/' && folder && *folder == '/';
    snprintf(path, sizeof path, "%s%s%s", joined ? folder : "", joined ? "/" : "", file);
    return frame->search->found(frame->search->data, frame->index, path, (unsigned)line);
}

static void tell_call(const Frame *frame, Die *call)
{
    DieAttribute attribute;
    uint64_t file, line;
    void *files;
    if (!libdw.dwarf_formudata(libdw.dwarf_attr(call, AT_CALL_FILE, &attribute), &file) &&
        !libdw.dwarf_formudata(libdw.dwarf_attr(call, AT_CALL_LINE, &attribute), &line) &&
        !libdw.dwarf_getsrcfiles(frame->unit, &files, NULL))
        tell_line(frame, libdw.dwarf_filesrc(files, file, NULL, NULL), line);
}

/* A function may lie in a namespace, a class or another function, which do not hold its address. So all is searched. */
static bool tell_inlined_calls(const Frame *frame, Die *scope)
{
    Die child;
    bool inside = false;
    for (int ended = libdw.dwarf_child(scope, &child); !ended && !inside; ended = libdw.dwarf_siblingof(&child, &child))
        inside = tell_inlined_calls(frame, &child);
    inside = inside || libdw.dwarf_haspc(scope, frame->address) > 0;
    if (inside && libdw.dwarf_tag(scope) == TAG_INLINED_CALL)
        tell_call(frame, scope);
    return inside;
}

static void search_unit(const LineSearch *search, Die *unit, uint64_t bias)
{
    for (size_t i = 0; i < search->count; i++) {
        Frame frame = {search, i, unit, search->addresses[i] - bias};
        void *row = libdw.dwarf_haspc(unit, frame.address) > 0 ? libdw.dwarf_getsrc_die(unit, frame.address) : NULL;
        int line;
        if (!row || libdw.dwarf_lineno(row, &line))
            continue;
        if (!tell_line(&frame, libdw.dwarf_linesrc(row, NULL, NULL), (uint64_t)line))
            tell_inlined_calls(&frame, unit);
    }
}

/* The units are asked one by one, since clang writes no index of their addresses. */
bool lines_by_libdw(const char *path, const LineSearch *search)
{
    if (!open_libdw())
        return false;
    unsetenv("DEBUGINFOD_URLS");
    const DwflCallbacks callbacks = {.find_debuginfo = (void *)libdw.dwfl_standard_find_debuginfo};
    void *session = libdw.dwfl_begin(&callbacks);
    void *module = session ? libdw.dwfl_report_elf(session, path, path, -1, 0, true) : NULL;
    uint64_t bias;
    if (module && !libdw.dwfl_report_end(session, NULL, NULL))
        for (Die *unit = NULL; (unit = libdw.dwfl_module_nextcu(module, unit, &bias));)
            search_unit(search, unit, bias);
    libdw.dwfl_end(session);
    return true;
}

#ifdef __SANITIZE_ADDRESS__
/* GCC 12's leak checker misreads the thread-local block of an opened library at some addresses, and crashes. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
#endif
