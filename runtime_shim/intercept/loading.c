/* The two ways in, as a loader layer and by LD_PRELOAD, and the shim's start and end in a process. */
#include "intercept/intercept.h"

#include "checks/check.h"
#include "intercept/listeners.h"
#include "intercept/watchdog.h"
#include "trace/writer.h"
#include "track/journal.h"
#include "track/state.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From the layer API, whose header is missing or differs between releases. */
enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241, LAYER_VERSION_100 = 100 };
EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size);
EXPORTED cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *below, cl_uint *own_count,
                            const cl_icd_dispatch **own);
EXPORTED cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *below, cl_uint *own_count,
                                          const cl_icd_dispatch **own, const cl_ulong *properties);

enum { LOADER_FRAMES = 16 };

Driver hidden;
static atomic_int loading;
static atomic_bool hidden_found;
static Module shim, loader;
static const Object *inherited; /* in a forked child, the newest of its parent's records */

static void enter_child(void)
{
    journal_leave();
    trace_leave();
    watchdog_leave();
    for (Object *object = objects_oldest(); object; object = object->newer)
        inherited = object;
    object_hold((Object *)inherited);
    shim_unlock();
}

static void start_checks(Loading way)
{
    settings_read();
    layouts_start();
    checks_start();
    journal_start(way);
    pthread_atfork(shim_lock, shim_unlock, enter_child);
}

/* The emulation's lock is taken before the checks', and so must be at a fork: its handlers come later. */
static void start(Loading way, const void *loader_address)
{
    void *frame;
    backtrace(&frame, 1); /* the first walk loads a library, which must not happen under the lock */
    shim = module_of((const void *)start);
    loader = module_of(loader_address);
    /* A program that closes the loader and opens it again must get the same one, since `driver` points into it. */
    if (loader.path && *loader.path)
        dlopen(loader.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    if (with_checks)
        start_checks(way);
    else
        pthread_atfork(shim_lock, shim_unlock, shim_unlock);
    if (settings.emulate || !with_checks)
        emulation_start(&driver, with_checks ? &listener_for_checks : &listener_for_production);
    loading = way;
}

static void finish(int status, void *unused)
{
    (void)status;
    (void)unused;
    shim_lock();
    for (const Memory *root = mapped_roots(); root && !inherited; root = root->next_mapped)
        NOTIFY(maps_abandoned, root);
    NOTIFY(exiting, inherited ? inherited->newer : objects_oldest());
    shim_unlock();
}

/* Other libraries' destructors may still release objects. A handler added now runs after them all. */
__attribute__((destructor)) static void finish_last(void)
{
    if (loading && with_checks)
        on_exit(finish, NULL);
}

cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size)
{
    static const cl_uint version = LAYER_VERSION_100;
    static const char title[] = "clmigrate";
    size_t needed = name == LAYER_NAME ? sizeof title : sizeof version;
    if ((name != LAYER_NAME && name != LAYER_API_VERSION) || (value && room < needed))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, name == LAYER_NAME ? (const void *)title : &version, needed);
    if (size)
        *size = needed;
    return CL_SUCCESS;
}

/* Another copy of the loader may know other drivers, so its calls cannot be passed to the first. */
static void note_second_loader(void)
{
    shim_lock();
    if (with_checks)
        journal_totals()->second_loaders++;
    else
        fputs("clmigrate: warning: a second OpenCL loader was opened, and its sub-buffers are not emulated\n", stderr);
    shim_unlock();
}

/* Dispatch tables differ in length between releases of the headers: use the part that both have. */
static cl_int become_layer(cl_uint count, const cl_icd_dispatch *below, cl_uint *own_count, const cl_icd_dispatch **own,
                           const void *loader_address)
{
    static cl_icd_dispatch table;
    if (loading && !module_holds(&loader, loader_address))
        note_second_loader();
    if (loading || !below || !own_count || !own)
        return CL_INVALID_VALUE;
    *own_count = count < sizeof table / sizeof(void *) ? count : sizeof table / sizeof(void *);
    *own = memcpy(&table, below, *own_count * sizeof(void *));
#define TAKE(name) driver.name = table.name;
#define REPLACE(name) table.name = table.name ? layer_##name : NULL;
#define PASS_ON(name) table.name = driver.name;
    INTERCEPTED_CALLS(TAKE)
    OTHER_CALLS(TAKE)
    start(LOADED_AS_LAYER, loader_address);
    INTERCEPTED_CALLS(PASS_ON)
    PROGRAM_CALLS(REPLACE)
    if (with_checks) {
        INTERCEPTED_CALLS(REPLACE)
    }
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *below, cl_uint *own_count, const cl_icd_dispatch **own)
{
    return become_layer(count, below, own_count, own, __builtin_return_address(0));
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *below, cl_uint *own_count,
                                 const cl_icd_dispatch **own, const cl_ulong *properties)
{
    (void)properties;
    return become_layer(count, below, own_count, own, __builtin_return_address(0));
}

static const void *caller_of_loader(const void *inside)
{
    void *frames[LOADER_FRAMES];
    int count = backtrace(frames, LOADER_FRAMES), at = 0;
    while (at < count && frames[at] != inside)
        at++;
    while (at < count && module_holds(&loader, frames[at]))
        at++;
    return at < count ? frames[at] : inside;
}

void enter_layer(Activation *activation)
{
    Activation *outer = activation->outer = innermost;
    if (outer && outer->kind == ACTIVATION_FORWARDED)
        activation->call.caller = outer->call.caller;
    else if (module_holds(&loader, activation->call.caller))
        activation->call.caller = caller_of_loader(activation->call.caller);
    innermost = activation;
}

static int find_loader(struct dl_phdr_info *info, size_t size, void *path)
{
    (void)size;
    const char *slash = strrchr(info->dlpi_name, '/');
    if (!slash || strncmp(slash + 1, "libOpenCL", strlen("libOpenCL")) != 0)
        return 0;
    *(const char **)path = info->dlpi_name;
    return 1;
}

/* A plug-in, such as a Python module, brings its loader into a scope that RTLD_NEXT does not search. */
static void *open_loader(void)
{
    if (dlsym(RTLD_NEXT, "clGetPlatformIDs"))
        return RTLD_NEXT;
    const char *path = "libOpenCL.so.1";
    dl_iterate_phdr(find_loader, &path);
    void *library = dlopen(path, RTLD_LAZY);
    if (!library) {
        fprintf(stderr, "clmigrate: cannot open the OpenCL loader: %s\n", dlerror());
        _Exit(2);
    }
    return library;
}

static void find_hidden(void)
{
    void *library = open_loader();
#define LOOK_UP(name) hidden.name = (__typeof__(hidden.name))dlsym(library, #name);
    INTERCEPTED_CALLS(LOOK_UP)
    OTHER_CALLS(LOOK_UP)
    cl_uint platforms;
    hidden.clGetPlatformIDs(0, NULL, &platforms); /* a loader that takes layers has taken them now */
    if (!loading) {
        driver = hidden;
        start(LOADED_BY_PRELOAD, (const void *)hidden.clGetPlatformIDs);
    }
    hidden_found = true;
}

/* A driver that is its own loader, as Oclgrind is, calls its own exported symbols, and so ours. */
static bool from_driver(const Activation *activation)
{
    const void *caller = activation->call.caller;
    return activation->outer && activation->outer->kind != ACTIVATION_CALLBACK &&
           (module_holds(&loader, caller) || module_holds(&shim, caller));
}

bool enter_symbol(Activation *activation)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!hidden_found)
        pthread_once(&once, find_hidden);
    activation->outer = innermost;
    if (loading == LOADED_AS_LAYER || from_driver(activation))
        activation->kind = ACTIVATION_FORWARDED;
    innermost = activation;
    return activation->kind == ACTIVATION_HOOK;
}
