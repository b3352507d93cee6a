/* The offsets that kernels have of their own, and that the configuration pairs with their buffers. The project's hosts
 * keep these right, so no rule sets them and no kernel gets a second one. */
#ifndef KERNELS_OWN_OFFSETS_H
#define KERNELS_OWN_OFFSETS_H

#include "model/kernel.h"
#include "model/settings.h"

struct own_offset {
    const struct kernel_parameter *parameter; /* NULL if there is none */
    uint32_t unit;                            /* bytes for each step */
    uint32_t size;                            /* of the integer */
};

struct own_offset own_offset_of(const struct settings *settings, const struct kernel_parameter *buffer);

/* Whether a scalar is the own offset of some buffer of its kernel. */
bool is_own_offset(const struct settings *settings, const struct kernel_parameter *scalar);

#endif
