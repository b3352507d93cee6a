/* The input as a .gitignore. */
#include "fuzz.h"
#include "model/ignore.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    const struct ignore_list *list = ignore_parse(arena, NULL, "/tree", arena_copy(arena, (const char *)data, size));
    ignore_matches(list, "/tree/a/a/a/a/a/a/a/a/a/a/a/a/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.c", false);
    g_assert(!ignore_matches(list, "/elsewhere/build", true));
    g_assert(!ignore_matches(ignore_parse(arena, list, "/tree/src", "!*.c"), "/tree/src/host.c", false));
    arena_free(arena);
    return 0;
}
