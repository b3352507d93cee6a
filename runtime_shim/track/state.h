/* The lock and the settings of the process that the shim was loaded into.
 *
 * One lock guards every record in track/ and all state in checks/. Their functions expect it to be
 * held, except for those that say they query the driver, which expect it not to be. */
#ifndef SHIM_STATE_H
#define SHIM_STATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *folder, *ignored; /* NULL when not given */
    size_t align;
    bool guard, trace, emulate;
    bool serial; /* commands run one at a time: guard and trace imply it */
    unsigned char fill;
    unsigned timeout;                 /* seconds that serial mode waits for any command; 0 for the default */
    uint64_t bytes_from, byte_budget; /* as SHIM_TRACE_BYTES gives them */
} Settings;

/* Constant once settings_read has returned. */
extern Settings settings;
void settings_read(void);

void shim_lock(void);
void shim_unlock(void);

/* Both stop the process when memory runs out. allocate clears the block. */
void *allocate(size_t size);
void *reallocate(void *block, size_t size);

/* Folds bytes into a running hash. Changing any one word always changes the result. */
uint64_t digest(uint64_t hash, const void *bytes, size_t size);

#endif
