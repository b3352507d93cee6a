#include "checks/seal.h"

#include "track/state.h"

#include <fcntl.h>
#include <unistd.h>

enum { WINDOW = 4096, WINDOWS = 16 };

/* The host's side of an unmapped allocation need not be accessible, and a read of this file cannot fault. */
Seal seal_of(const void *start, size_t size)
{
    int file = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    Seal seal = {.taken = file >= 0};
    size_t stride = settings.guard || size <= WINDOW * WINDOWS ? WINDOW : (size - WINDOW) / (WINDOWS - 1);
    for (size_t at = 0; seal.taken && at < size; at += stride) {
        unsigned char bytes[WINDOW];
        size_t wanted = size - at < WINDOW ? size - at : WINDOW;
        seal.taken = pread(file, bytes, wanted, (off_t)((uintptr_t)start + at)) == (ssize_t)wanted;
        seal.hash = seal.taken ? digest(seal.hash, bytes, wanted) : 0;
    }
    if (file >= 0)
        close(file);
    return seal;
}
