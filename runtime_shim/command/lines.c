#include "command/lines.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const LineSearch *search;
    size_t index;
    Dwarf_Die *unit;
    uint64_t address;
} Frame;

static bool tell_line(const Frame *frame, const char *file, uint64_t line)
{
    Dwarf_Attribute attribute;
    char path[2 * PATH_MAX];
    const char *folder = dwarf_formstring(dwarf_attr(frame->unit, DW_AT_comp_dir, &attribute));
    if (!file)
        return false;
    bool joined = *file != '/' && folder && *folder == '/';
    snprintf(path, sizeof path, "%s%s%s", joined ? folder : "", joined ? "/" : "", file);
    return frame->search->found(frame->search->data, frame->index, path, (unsigned)line);
}

static void tell_call(const Frame *frame, Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (!dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) &&
        !dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) &&
        !dwarf_getsrcfiles(frame->unit, &files, NULL))
        tell_line(frame, dwarf_filesrc(files, file, NULL, NULL), line);
}

/* A function may lie in a namespace, a class or another function, which do not hold its address. So all is searched. */
static bool tell_inlined_calls(const Frame *frame, Dwarf_Die *scope)
{
    Dwarf_Die child;
    bool inside = false;
    for (int ended = dwarf_child(scope, &child); !ended && !inside; ended = dwarf_siblingof(&child, &child))
        inside = tell_inlined_calls(frame, &child);
    inside = inside || dwarf_haspc(scope, frame->address) > 0;
    if (inside && dwarf_tag(scope) == DW_TAG_inlined_subroutine)
        tell_call(frame, scope);
    return inside;
}

static void search_unit(const LineSearch *search, Dwarf_Die *unit, uint64_t bias)
{
    for (size_t i = 0; i < search->count; i++) {
        Frame frame = {search, i, unit, search->addresses[i] - bias};
        Dwarf_Line *row = dwarf_haspc(unit, frame.address) > 0 ? dwarf_getsrc_die(unit, frame.address) : NULL;
        int line;
        if (!row || dwarf_lineno(row, &line))
            continue;
        if (!tell_line(&frame, dwarf_linesrc(row, NULL, NULL), (uint64_t)line))
            tell_inlined_calls(&frame, unit);
    }
}

/* The units are asked one by one, since clang writes no index of their addresses. */
void lines_search(const char *path, const LineSearch *search)
{
    unsetenv("DEBUGINFOD_URLS");
    const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = session ? dwfl_report_elf(session, path, path, -1, 0, true) : NULL;
    Dwarf_Addr bias;
    if (module && !dwfl_report_end(session, NULL, NULL))
        for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(module, unit, &bias));)
            search_unit(search, unit, bias);
    dwfl_end(session);
}
