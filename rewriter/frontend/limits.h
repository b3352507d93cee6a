/* What one file may cost. docs/performance.md states these for users. */
#ifndef FRONTEND_LIMITS_H
#define FRONTEND_LIMITS_H

#include <glib.h>

#define NESTING_LIMIT 2500 /* levels of statements and expressions; later phases may recurse this deep */
#define HEADER_MIB_LIMIT 32
#define MEMORY_MIB_LIMIT 2048
#define SECONDS_LIMIT 10     /* of CPU time, for C, for OpenCL C, and for preprocessing C++ */
#define CXX_SECONDS_LIMIT 60 /* for compiling C++ */
#define STALL_SECONDS_LIMIT 20
#define CACHE_MIB_LIMIT 512

#define PARSER_STACK_SIZE (128 << 20)
#define EXIT_STACK_OVERFLOW 3 /* a worker's exit status */

#define NESTING_FAILURE "its statements or expressions are nested more than " G_STRINGIFY(NESTING_LIMIT) " deep"
#define HEADER_FAILURE "it includes a file that is larger than the limit of " G_STRINGIFY(HEADER_MIB_LIMIT) " MiB"
#define CYCLE_FAILURE "its #include lines form a cycle"
#define MEMORY_FAILURE "parsing it needs more memory than the limit of " G_STRINGIFY(MEMORY_MIB_LIMIT) " MiB"
#define TIME_FAILURE                                                                            \
    "parsing it takes longer than the limit of " G_STRINGIFY(SECONDS_LIMIT) " s (" G_STRINGIFY( \
        CXX_SECONDS_LIMIT) " s for C++ once it is preprocessed)"
#define STALL_FAILURE "the parser waited " G_STRINGIFY(STALL_SECONDS_LIMIT) " s for a file that it includes"

#endif
