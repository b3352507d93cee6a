/* Where in the program a call came from. Nothing here needs the lock. */
#ifndef SHIM_SITE_H
#define SHIM_SITE_H

#include "protocol.h"

#include <stdbool.h>

/* What is cheap enough to note for every command. */
typedef struct {
    const char *name;
    const void *caller;
} Call;

/* A call with its callers, so that a report can look past wrappers such as the C++ bindings. */
typedef struct {
    const char *call;
    const void *frames[SITE_DEPTH];
} Site;

typedef enum {
    ACTIVATION_HOOK,      /* the shim is handling the call */
    ACTIVATION_FORWARDED, /* a preloaded entry point passed it on untouched */
    ACTIVATION_CALLBACK,  /* the driver is running one of the program's event callbacks */
} ActivationKind;

/* One entry into the shim. They nest, and live on the stack. */
typedef struct Activation {
    Call call;
    ActivationKind kind;
    bool explained;    /* a check has found an error in the call, or its refusal is expected */
    const char *cause; /* optional: why the driver is about to refuse it */
    struct Activation *outer;
} Activation;

extern _Thread_local Activation *innermost __attribute__((tls_model("initial-exec")));

/* A loaded file. Its path is empty for the program itself. */
typedef struct {
    const char *path;
    uintptr_t base, start, end;
} Module;

/* The site of the call being handled. It walks the stack, which takes microseconds. */
Site site_here(void);
Site site_of(Call call);

/* Whether the driver is below us on this thread's stack, where waiting for it could deadlock. */
bool inside_callback(void);

/* All zero if no file holds the address. */
Module module_of(const void *address);

static inline bool module_holds(const Module *module, const void *address)
{
    return (uintptr_t)address >= module->start && (uintptr_t)address < module->end;
}

#endif
