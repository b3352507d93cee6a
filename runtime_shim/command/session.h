/* One run of a program under the shim, with the temporary folder that the shim writes to.
 * Call session_run, read the folder, then session_close, which is safe whatever session_run returned. */
#ifndef SHIM_SESSION_H
#define SHIM_SESSION_H

#include "command/abi.h"

#include <limits.h>
#include <stdio.h>

typedef enum { OUTPUT_SHOWN, OUTPUT_TO_STDERR, OUTPUT_LOGGED } Output;

typedef struct {
    char *const *command;
    unsigned loading; /* the Loading values to offer */
    Output output;    /* a logged program also gets no input */
    Abi abi;
    const char *align, *ignored, *timeout; /* optional */
    bool guard, wait, trace, emulate;
    unsigned char fill;
    uint64_t bytes_from, byte_budget; /* of a trace, as SHIM_TRACE_BYTES has them */
} Setup;

typedef struct {
    char folder[PATH_MAX / 2];
    int exit_status, signal; /* of the program; one of them is 0 */
    unsigned seconds;        /* that it ran for */
} Session;

/* Complains and returns false if the program could not be started. */
bool session_run(Session *session, const Setup *setup);
void session_close(Session *session);

/* Opens NAME.N in the folder for reading, or returns NULL. */
FILE *session_open(const Session *session, const char *name, int number);

/* Copies the end of a logged program's output. */
void session_show_log(const Session *session, FILE *out);

static inline bool session_failed(const Session *session)
{
    return session->exit_status || session->signal;
}

/* "exited with status 3", or "was killed by signal 11 (Segmentation fault)". Valid until the next call. */
const char *session_ending(const Session *session);

#endif
