/* The commands. Each takes the arguments after its name, which end with NULL. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

enum exit_status command_migrate(struct arena *arena, char **arguments);
enum exit_status command_abi(struct arena *arena, char **arguments);
enum exit_status command_explain(struct arena *arena, char **arguments);

/* Replaces this process with the runtime half of the tool, which is a program of its own so that it builds without
 * libclang. Takes the command's name too, and returns only if it cannot. */
enum exit_status command_runtime(struct arena *arena, char **arguments);

/* That program's path; NULL if it is not installed. */
const char *runtime_program(struct arena *arena);

/* Prints a whole message on standard error, and returns STATUS_FAILED. */
enum exit_status give_up(const char *message);

#endif
