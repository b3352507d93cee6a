/* OpenCL's error codes, and what each usually means. */
#ifndef SHIM_ERROR_CODES_H
#define SHIM_ERROR_CODES_H

typedef struct {
    int number;
    const char *name, *meaning;
    const char *advice; /* optional: lines on what clmigrate can do about it */
} ErrorCode;

/* Each gives NULL for a code that it does not know. A name is matched in any case, with or without its CL_. */
const ErrorCode *error_code_numbered(long number);
const ErrorCode *error_code_named(const char *name);

#endif
