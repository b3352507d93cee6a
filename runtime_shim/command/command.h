/* The commands of clmigrate-runtime. Each takes its own name as argv[0], and returns the exit status. */
#ifndef SHIM_COMMAND_H
#define SHIM_COMMAND_H

#include <getopt.h>
#include <stdbool.h>

enum { EXIT_CLEAN = 0, EXIT_FINDINGS = 1, EXIT_TROUBLE = 2 };

int run_command(int argc, char **argv);
int verify_command(int argc, char **argv);
int devices_command(int argc, char **argv);
int explain_command(int argc, char **argv);

/* Creates one context, for `devices` to see whether the shim loads. */
int touch_command(int argc, char **argv);

/* Prints why the command cannot do its job, and returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* getopt_long, which stops at the first operand. It handles --help, as 'h', and unknown options itself,
 * by exiting. Returns -1 after the last option. */
int next_option(int argc, char **argv, const struct option *options, const char *usage);

/* Whether it is a value for --timeout. */
bool check_timeout(const char *value);

/* Reads the value of an option that has two, into whether it is the second. */
bool read_choice(const char *option, const char *value, const char *first, const char *second, bool *is_second);

#endif
