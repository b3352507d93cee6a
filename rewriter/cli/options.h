/* The command line of a migration, and the settings that it and the project's configuration make together. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "model/settings.h"

#include <stdio.h>

enum exit_status { STATUS_CLEAN, STATUS_FINDINGS, STATUS_FAILED };

enum run_action { ACTION_WRITE, ACTION_DIFF, ACTION_CHECK, ACTION_BASELINE, ACTION_HELP, ACTION_VERSION };
enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF, FORMAT_GITHUB, FORMAT_MARKDOWN };
enum colour_choice { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

struct options {
    struct arena *arena;
    struct settings *settings;
    enum run_action action;
    enum format format;
    enum colour_choice colour;
    bool is_quiet, counts_rules, ignores_baseline;
    const char *configuration; /* the path that --config gave */
    GPtrArray *only;           /* struct chosen_line */
    GString *wording; /* the options but for the action, the configuration and the baseline, as they were given */
};

/* `arguments` end with NULL. Returns NULL, or the whole message that says what is wrong. */
const char *options_read(struct options *options, struct arena *arena, char **arguments);

void options_print_help(FILE *stream);
bool options_want_colour(const struct options *options, FILE *stream);

/* "clmigrate: error: ...", with the user's text made printable. */
const char *error_message(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
