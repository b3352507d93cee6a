/* Whatever a host's string holds, the options read from it can be handed to the parser as they are. */
#include "kernels/build_options.h"

#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    const struct build_options *options = build_options_read(arena, arena_copy(arena, (const char *)data, size));
    FOR_EACH (const struct define *, define, options ? options->defines : NULL) {
        g_assert(*define->name && !g_ascii_isdigit(*define->name));
        g_assert(!define->name[strspn(define->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")]);
        g_assert(!*define->parameters || (*define->parameters == '(' && g_str_has_suffix(define->parameters, ")")));
    }
    g_assert(!options || !options->standard || g_str_has_prefix(options->standard, "-cl-std=CL"));
    arena_free(arena);
    return 0;
}
