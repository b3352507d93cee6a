/* From addresses in one file to lines of source.
 *
 * libdw does it where it is installed. It is opened as the command runs, since a GPU machine has a compiler and no
 * other packages to build with. There addr2line serves, which names the wrong file for some lines of headers. */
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

/* False if libdw is not installed. */
bool lines_by_libdw(const char *module, const LineSearch *search);
void lines_by_addr2line(const char *module, const LineSearch *search);

#endif
