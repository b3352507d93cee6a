/* Stack walks and the map of loaded files. Addresses become file:line later, in the command. */
#include "track/site.h"

#include <execinfo.h>
#include <link.h>

enum { SHIM_FRAMES = 18 };

_Thread_local Activation *innermost __attribute__((tls_model("initial-exec")));

Site site_of(Call call)
{
    return (Site){call.name, {call.caller}};
}

Site site_here(void)
{
    if (!innermost)
        return (Site){0};
    Site site = site_of(innermost->call);
    void *frames[SHIM_FRAMES + SITE_DEPTH];
    int count = backtrace(frames, SHIM_FRAMES + SITE_DEPTH), first = 0;
    while (first < count && frames[first] != innermost->call.caller)
        first++;
    for (int i = 1; i < SITE_DEPTH && first + i < count; i++)
        site.frames[i] = frames[first + i];
    return site;
}

bool inside_callback(void)
{
    for (const Activation *outer = innermost->outer; outer; outer = outer->outer)
        if (outer->kind != ACTIVATION_FORWARDED)
            return true;
    return false;
}

typedef struct {
    const void *address;
    Module found;
} Search;

static int try_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    Search *search = data;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        Module module = {info->dlpi_name, info->dlpi_addr, start, start + segment->p_memsz};
        if (segment->p_type == PT_LOAD && module_holds(&module, search->address)) {
            search->found = module;
            return 1;
        }
    }
    return 0;
}

/* Not dladdr: it takes a lock that dlopen holds while a library's constructors call OpenCL. */
Module module_of(const void *address)
{
    Search search = {.address = address};
    dl_iterate_phdr(try_module, &search);
    return search.found;
}
