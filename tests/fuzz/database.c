/* Whatever a compile database holds, only allowed flags come out of it. */
#include "scan/database.h"
#include "fuzz.h"

static void check_command(void *path, void *command, void *allowed)
{
    g_assert(g_path_is_absolute(path));
    FOR_EACH (const char *, flag, ((struct compile_command *)command)->flags)
        g_assert(g_regex_match(allowed, flag, 0, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GRegex *allowed;
    if (!allowed)
        allowed = g_regex_new("^-((I|isystem|iquote|idirafter|include)/|D|U|std=)", G_REGEX_RAW, 0, NULL);
    struct arena *arena = arena_new();
    const struct database *database = database_parse(arena, "/absent/compile_commands.json", (const char *)data, size);
    g_hash_table_foreach(database->commands, check_command, allowed);
    arena_free(arena);
    return 0;
}
