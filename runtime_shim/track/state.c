/* The lock, the settings, allocation and hashing: what every other file of the library stands on. */
#include "track/state.h"

#include "protocol.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Settings settings;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The program may change its environment later. */
static const char *copy_variable(const char *name)
{
    const char *value = getenv(name);
    return value ? strdup(value) : NULL;
}

void settings_read(void)
{
    const char *align = getenv(SHIM_ALIGN), *fill = getenv(SHIM_TRACE), *timeout = getenv(SHIM_TIMEOUT);
    char *bytes = getenv(SHIM_TRACE_BYTES);
    settings.folder = copy_variable(SHIM_FOLDER);
    settings.ignored = copy_variable(SHIM_IGNORE);
    settings.align = align ? strtoull(align, NULL, 10) : 0;
    settings.guard = getenv(SHIM_GUARD) != NULL;
    settings.trace = fill && settings.folder;
    settings.fill = fill ? (unsigned char)strtoul(fill, NULL, 10) : 0;
    settings.emulate = getenv(SHIM_EMULATE) != NULL;
    settings.timeout = timeout ? (unsigned)strtoul(timeout, NULL, 10) : 0;
    if (bytes) {
        settings.bytes_from = strtoull(bytes, &bytes, 10);
        settings.byte_budget = strtoull(bytes, NULL, 10);
    }
    settings.serial = settings.guard || settings.trace || getenv(SHIM_WAIT);
}

void shim_lock(void)
{
    pthread_mutex_lock(&lock);
}

void shim_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void *reallocate(void *block, size_t size)
{
    block = realloc(block, size ? size : 1);
    if (!block) {
        fputs("clmigrate: out of memory\n", stderr);
        _Exit(2);
    }
    return block;
}

void *allocate(size_t size)
{
    return memset(reallocate(NULL, size), 0, size);
}

uint64_t digest(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    for (; size >= sizeof(uint64_t); at += sizeof(uint64_t), size -= sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 29;
    }
    while (size--)
        hash = (hash ^ *at++) * 0x100000001B3u;
    return hash;
}
