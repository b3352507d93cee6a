/* From addresses in one file to lines of source, by its debug information. */
#ifndef SHIM_LINES_H
#define SHIM_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint64_t *addresses;
    size_t count;

    /* Called for an address's own line, then for the call of each function that is inlined there, innermost first,
     * for as long as it returns false, and perhaps longer. */
    bool (*found)(void *data, size_t index, const char *file, unsigned line);
    void *data;
} LineSearch;

void lines_search(const char *path, const LineSearch *search);

#endif
