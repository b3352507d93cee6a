/* What the commands share: how they complain, and how they read options. */
#include "command/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("clmigrate: error: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return false;
}

int next_option(int argc, char **argv, const struct option *options, const char *usage)
{
    const char *word = optind < argc ? argv[optind] : "";
    int option = getopt_long(argc, argv, "+:h", options, NULL);
    if (option == 'h') {
        fputs(usage, stdout);
        exit(EXIT_CLEAN);
    }
    if (option == '?' || option == ':') {
        complain("%s %s; see `clmigrate %s --help`", option == ':' ? "no value for" : "unknown option", word, argv[0]);
        exit(EXIT_TROUBLE);
    }
    return option;
}

bool read_choice(const char *option, const char *value, const char *first, const char *second, bool *is_second)
{
    *is_second = !strcmp(value, second);
    return *is_second || !strcmp(value, first) || complain("%s takes %s or %s, not '%s'", option, first, second, value);
}

bool check_timeout(const char *value)
{
    size_t digits = strspn(value, "0123456789");
    return (digits < 10 && !value[digits] && strtoul(value, NULL, 10)) ||
           complain("--timeout takes a whole number of seconds, from 1, not '%s'", value);
}
