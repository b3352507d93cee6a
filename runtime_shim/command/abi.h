/* The output of `clmigrate abi`, turned into the rows that the shim reads. */
#ifndef SHIM_ABI_H
#define SHIM_ABI_H

#include "protocol.h"

#include <stdbool.h>
#include <stddef.h>

/* Start it cleared, and free `rows`. Every index and slot is below its row's argument count. */
typedef struct {
    AbiRow *rows;
    size_t count;
} Abi;

/* Returns NULL, or what is wrong with the text. */
const char *abi_parse(Abi *abi, const char *text);

/* Complains and returns false if the file cannot be used. */
bool abi_read(Abi *abi, const char *path);

#endif
