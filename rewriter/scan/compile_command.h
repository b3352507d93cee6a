/* A compiler's command line, as GCC, clang and MSVC spell it. Only the flags that change how a file parses are taken:
 * any other could write a file (-MF), load a plugin, or be unknown to this libclang. */
#ifndef SCAN_COMPILE_COMMAND_H
#define SCAN_COMPILE_COMMAND_H

#include "model/arena.h"

struct compile_command {
    GPtrArray *flags;             /* char *: each one word in GCC's spelling, with absolute paths */
    bool is_cxx;                  /* the command says so, whatever the file's name */
    bool is_for_library;          /* it makes code that a shared library can hold */
    struct compile_command *next; /* a different one for the same file */
    const char *fault;            /* why some of its flags are not known, or NULL */
    bool has_other_sizes;         /* its target may give `long`, pointers or records other sizes than a parse here */
};

/* The words (char *) of a command, by the rules of the system that it is for. NULL if a quote is not closed. */
GPtrArray *command_split(struct arena *arena, const char *text);

/* Reads the words of a command that runs in a folder. */
struct compile_command *command_read(struct arena *arena, const char *folder, const GPtrArray *words);

/* As path_resolve, but backslashes may part the folders. */
const char *command_path(struct arena *arena, const char *folder, const char *path);

/* The folder that a flag has searched for headers, and the file that it includes by force; or NULL. */
const char *flag_folder(const char *flag);
const char *flag_forced_file(const char *flag);

#endif
