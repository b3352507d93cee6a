#include "cli/commands.h"

#include "model/file_name.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define RUNTIME_PLACE "../" CLMIGRATE_PARTS "/clmigrate-runtime"

const char *runtime_program(struct arena *arena)
{
    const char *folder = path_folder(arena, path_resolve(arena, NULL, "/proc/self/exe"));
    const char *program = path_resolve(arena, folder, RUNTIME_PLACE);
    return access(program, X_OK) == 0 ? program : NULL;
}

enum exit_status command_runtime(struct arena *arena, char **arguments)
{
    const char *program = runtime_program(arena);
    if (!program)
        return give_up(error_message(arena, "`%s` needs " RUNTIME_PLACE " beside clmigrate; build or install all of it",
                                     arguments[0]));
    size_t count = g_strv_length(arguments);
    char **command = ARENA_ARRAY(arena, char *, count + 2);
    command[0] = (char *)program;
    memcpy((void *)(command + 1), (const void *)arguments, count * sizeof *arguments);
    execv(program, command);
    return give_up(error_message(arena, "cannot start %s: %s", program, strerror(errno)));
}
