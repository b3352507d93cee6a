/* The input as a .gitignore and as git's index. */
#include "fuzz.h"
#include "model/ignore.h"
#include "scan/tracked.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_new();
    const struct ignore_list *list = ignore_parse(arena, NULL, "/tree", arena_copy(arena, (const char *)data, size));
    ignore_matches(list, "/tree/a/a/a/a/a/a/a/a/a/a/a/a/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.c", false);
    g_assert(!ignore_matches(list, "/elsewhere/build", true));
    g_assert(!ignore_matches(ignore_parse(arena, list, "/tree/src", "!*.c"), "/tree/src/host.c", false));
    g_assert(tracked_parse(arena, data, size)->len <= size);
    arena_free(arena);
    return 0;
}
