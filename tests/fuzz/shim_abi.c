/* The file that `clmigrate run --abi` reads. Whatever is accepted must index only the kernel's own arguments. */
/* sources: runtime_shim/command/abi.c runtime_shim/command/json.c runtime_shim/command/command.c */
/* sources: runtime_shim/track/state.c */
#include "fuzz.h"

#include "command/abi.h"

#include <stdlib.h>
#include <string.h>

static bool is_sound(const AbiRow *row)
{
    bool paired = row->index == NO_ARGUMENT || (row->index >= 0 && row->slot >= 0 && row->index != row->slot);
    return paired && row->index < row->arguments && row->slot < row->arguments && row->alignment &&
           !(row->alignment & (row->alignment - 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    Abi abi = {0};
    const char *problem = abi_parse(&abi, text);
    for (size_t i = 0; !problem && i < abi.count; i++)
        if (!is_sound(&abi.rows[i]))
            abort();
    free(abi.rows);
    free(text);
    return 0;
}
