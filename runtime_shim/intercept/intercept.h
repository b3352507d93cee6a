/* How a call is intercepted. INTERCEPT(type, name, (parameters), (arguments)) { body } yields
 *
 *   name          the exported symbol, which a program reaches when the library is preloaded;
 *   layer_name    the entry of the layer's dispatch table;
 *   the body      which both run, and which calls driver.name.
 *
 * `clmigrate run` asks for both ways of loading, since which works depends on each process's loader.
 * If the loader takes the layer, the exported symbols only note the caller and pass the call on. */
#ifndef SHIM_INTERCEPT_H
#define SHIM_INTERCEPT_H

#include "driver.h"
#include "track/objects.h"

#define EXPORTED __attribute__((visibility("default")))

#define LAYER_DECLARATION(name) __typeof__(name) layer_##name;
INTERCEPTED_CALLS(LAYER_DECLARATION)

/* The symbols that preloading hides. */
extern Driver hidden;

/* Each makes the activation the innermost. enter_symbol returns false if the call must be passed on. */
bool enter_symbol(Activation *activation);
void enter_layer(Activation *activation);

static inline void leave(const Activation *activation)
{
    innermost = activation->outer;
}

#define ACTIVATION(name) \
    __attribute__((cleanup(leave))) Activation activation = {.call = {name, __builtin_return_address(0)}}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
#define INTERCEPT(type, name, parameters, arguments)                               \
    static type handle_##name parameters;                                          \
    EXPORTED type name parameters                                                  \
    {                                                                              \
        ACTIVATION(#name);                                                         \
        return (enter_symbol(&activation) ? handle_##name : hidden.name)arguments; \
    }                                                                              \
    type layer_##name parameters                                                   \
    {                                                                              \
        ACTIVATION(#name);                                                         \
        enter_layer(&activation);                                                  \
        return handle_##name arguments;                                            \
    }                                                                              \
    static type handle_##name parameters

/* A call that makes an object. `note` is an expression of `handle`, run if the driver made one. */
#define INTERCEPT_CREATION(type, name, parameters, arguments, note) \
    INTERCEPT(type, name, parameters, arguments)                    \
    {                                                               \
        type handle = driver.name arguments;                        \
        if (handle)                                                 \
            note;                                                   \
        return handle;                                              \
    }

/* A retain or a release. `note` runs first: once the driver has released a handle, it may reuse it. */
#define INTERCEPT_COUNT(type, name, note)            \
    INTERCEPT(cl_int, name, (type handle), (handle)) \
    {                                                \
        note;                                        \
        return driver.name(handle);                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each takes the lock. */
void note_retain(ObjectKind kind, const void *handle);
void note_release(ObjectKind kind, const void *handle);

#endif
