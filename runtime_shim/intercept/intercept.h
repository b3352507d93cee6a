/* How a call is intercepted. INTERCEPT(name, (parameters), (arguments)) { body } yields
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

/* False in the library that only emulates. Each library has its own definition, in modes/. */
extern const bool with_checks;

/* Whether a file's calls are handled. One that must be so without the checks defines this before. */
#ifndef HANDLED
#define HANDLED with_checks
#endif

/* Tells the checks if the status is an error, and returns it. It takes the lock. */
cl_int note_outcome(cl_int status);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
#define ENTRY_POINTS(type, name, parameters, arguments, handler)               \
    EXPORTED type name parameters                                              \
    {                                                                          \
        ACTIVATION(#name);                                                     \
        return (enter_symbol(&activation) ? (handler) : hidden.name)arguments; \
    }                                                                          \
    type layer_##name parameters                                               \
    {                                                                          \
        ACTIVATION(#name);                                                     \
        enter_layer(&activation);                                              \
        return (handler)arguments;                                             \
    }

#define HANDLER(name, function) (HANDLED ? function : driver.name)

/* A call that gives no status. */
#define INTERCEPT_PLAIN(type, name, parameters, arguments)                        \
    static type handle_##name parameters;                                         \
    ENTRY_POINTS(type, name, parameters, arguments, HANDLER(name, handle_##name)) \
    static type handle_##name parameters

/* A call that returns its status. */
#define INTERCEPT(name, parameters, arguments)                                     \
    static cl_int handle_##name parameters;                                        \
    static cl_int watch_##name parameters                                          \
    {                                                                              \
        return note_outcome(handle_##name arguments);                              \
    }                                                                              \
    ENTRY_POINTS(cl_int, name, parameters, arguments, HANDLER(name, watch_##name)) \
    static cl_int handle_##name parameters

/* A call whose last parameter is `cl_int *status`. In the body that is never NULL. */
#define INTERCEPT_MAKER(type, name, parameters, arguments)                       \
    static type handle_##name parameters;                                        \
    static type watch_##name parameters                                          \
    {                                                                            \
        cl_int own_status = CL_SUCCESS;                                          \
        status = status ? status : &own_status;                                  \
        type made = handle_##name arguments;                                     \
        if (!made)                                                               \
            note_outcome(*status);                                               \
        return made;                                                             \
    }                                                                            \
    ENTRY_POINTS(type, name, parameters, arguments, HANDLER(name, watch_##name)) \
    static type handle_##name parameters

/* A call that the checks have no interest in unless it fails. */
#define INTERCEPT_QUERY(name, parameters, arguments) \
    INTERCEPT(name, parameters, arguments)           \
    {                                                \
        return driver.name arguments;                \
    }

/* A call that makes an object. `note` is an expression of `handle`, run if the driver made one. */
#define INTERCEPT_CREATION(type, name, parameters, arguments, note) \
    INTERCEPT_MAKER(type, name, parameters, arguments)              \
    {                                                               \
        type handle = driver.name arguments;                        \
        if (handle)                                                 \
            note;                                                   \
        return handle;                                              \
    }

/* A retain or a release. `note` runs first: once the driver has released a handle, it may reuse it. */
#define INTERCEPT_COUNT(type, name, note)    \
    INTERCEPT(name, (type handle), (handle)) \
    {                                        \
        note;                                \
        return driver.name(handle);          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each takes the lock. */
void note_retain(ObjectKind kind, const void *handle);
void note_release(ObjectKind kind, const void *handle);

#endif
