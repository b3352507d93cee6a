/* A kernel's parameters, and which of them are offset slots.
 *
 * A slot is known from the names, where a pointer NAME_raw has a ulong NAME_offset, or from the
 * rows that `--abi` left in the shim's folder. Equal layouts are shared and never freed. */
#ifndef SHIM_LAYOUT_H
#define SHIM_LAYOUT_H

#include "driver.h"
#include "protocol.h"

#include <stdbool.h>

typedef enum { PARAMETER_UNKNOWN, PARAMETER_VALUE, PARAMETER_MEMORY } ParameterKind;

typedef struct {
    char name[NAME_SIZE], type[NAME_SIZE]; /* empty if the driver does not tell */
    ParameterKind kind;
    bool read_only;
    int slot;           /* the index of its offset, or NO_ARGUMENT */
    uint64_t alignment; /* that its offset must have */
    uint64_t unit;      /* as in an AbiRow */
} Parameter;

typedef struct {
    char name[NAME_SIZE];
    int count;
    bool described;     /* the driver or --abi has said what its parameters are */
    int migrated_count; /* if --abi knows this kernel only with more parameters: how many; else 0 */
    Parameter parameters[];
} Layout;

/* Reads the --abi rows, once, before any other call. */
void layouts_start(void);

/* Queries the driver. NULL if the handle is no kernel. */
const Layout *layout_query(cl_kernel kernel);

#endif
