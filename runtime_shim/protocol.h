/* What the commands and the library that they load into a program tell each other.
 *
 * Settings go down through the environment, so child processes inherit them. Findings come back
 * through one journal per process: a file that the library maps, so that a crash loses nothing.
 * Both sides come from one build, so the files are plain structs. */
#ifndef SHIM_PROTOCOL_H
#define SHIM_PROTOCOL_H

#include <stdint.h>

#define SHIM_FILE "libclmigrate-shim.so" /* beside clmigrate-runtime */

#define SHIM_FOLDER "CLMIGRATE_SHIM_FOLDER"   /* holds abi, journal.N and trace.N; unset: report on stderr */
#define SHIM_ALIGN "CLMIGRATE_SHIM_ALIGN"     /* bytes that sub-buffer origins must be a multiple of */
#define SHIM_GUARD "CLMIGRATE_SHIM_GUARD"     /* set: compare the bytes around each slice */
#define SHIM_WAIT "CLMIGRATE_SHIM_WAIT"       /* set: wait for each command */
#define SHIM_TRACE "CLMIGRATE_SHIM_TRACE"     /* write a trace; the value is the byte that fills new buffers */
#define SHIM_IGNORE "CLMIGRATE_SHIM_IGNORE"   /* comma-separated rules */
#define SHIM_EMULATE "CLMIGRATE_SHIM_EMULATE" /* set: emulate sub-buffers at misaligned origins */
#define SHIM_TIMEOUT "CLMIGRATE_SHIM_TIMEOUT" /* seconds after which a wait for one command is given up */

/* "FROM BUDGET": a trace has contents until they take that many bytes, and digests after that. If FROM is not 0,
 * the launches of a process before that one, counted from 1, have digests, and that one has contents. */
#define SHIM_TRACE_BYTES "CLMIGRATE_SHIM_TRACE_BYTES"

/* While SHIM_VIEWS is set, the support header follows each view that it gives to a kernel with
 * clSetKernelArg(kernel, VIEW_REGION_FLAG | index, 16, {offset, size}). The driver never sees it. */
#define SHIM_VIEWS "CLMIGRATE_SHIM_VIEWS"
#define VIEW_REGION_FLAG 0x80000000u

/* It also asks clGetMemObjectInfo for this before a clCreateSubBuffer that gives way to a view if it is refused. */
#define VIEW_GUARD_QUERY 0x80000000u

enum { NO_ARGUMENT = -1, NAME_SIZE = 256, SITE_DEPTH = 6 };
enum { JOURNAL_ENTRIES = 2048, JOURNAL_MODULES = 64, MODULE_PATH_SIZE = 4096 };

typedef enum { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR } Level;

static inline const char *level_name(int32_t level)
{
    return level == LEVEL_NOTE ? "note" : level == LEVEL_WARNING ? "warning" : "error";
}

typedef enum { LOADED_AS_LAYER = 1, LOADED_BY_PRELOAD = 2 } Loading;

/* One offset of one kernel from --abi. A kernel with no offsets has one row, with NO_ARGUMENT. */
typedef struct {
    char kernel[NAME_SIZE], parameter[NAME_SIZE];
    int32_t arguments, offsets, index, slot;
    uint64_t alignment;
    uint64_t unit; /* bytes for each step of an offset that is the project's own; 0 for one that clmigrate added */
} AbiRow;

/* A call and its callers, innermost first, as addresses within the files that they were loaded from. */
typedef struct {
    char call[48];
    struct {
        uint64_t module, address; /* an address of 0 ends the list */
    } frames[SITE_DEPTH];
} Place;

typedef struct {
    char rule[32], kernel[NAME_SIZE], parameter[NAME_SIZE], text[512];
    int32_t level, argument;
    uint64_t count;
    uint64_t bytes; /* that the emulation copied for this place */
    Place place, related;
} JournalEntry;

typedef struct {
    uint64_t launches, sub_buffers;
    uint64_t nanoseconds;      /* that kernels ran for; only while tracing */
    uint64_t uninspected;      /* launches whose buffers could not all be read */
    uint64_t unchecked;        /* launches of kernels whose parameters are unknown */
    uint64_t emulated, copied; /* sub-buffers, and the bytes that were copied for them */
    uint64_t refused_origins;
    uint64_t second_loaders;        /* that the shim could not watch */
    uint64_t lost[LEVEL_ERROR + 1]; /* findings that came after the journal was full */
} Totals;

typedef struct {
    uint32_t loading, module_count, entry_count;
    Totals totals;
    int32_t trace_error;              /* the errno that ended the process */
    char unchecked_kernel[NAME_SIZE]; /* the first */
    char modules[JOURNAL_MODULES][MODULE_PATH_SIZE];
    JournalEntry entries[JOURNAL_ENTRIES];
} Journal;

#endif
