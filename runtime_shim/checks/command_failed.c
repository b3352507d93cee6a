/* The first command to end with a negative status. Later failures follow from it, and are left out. */
#include "checks/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LIST_SIZE = 256 };

static void describe_argument(const Command *command, int index, char *text, size_t room)
{
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++)
        if (use->argument == index) {
            snprintf(text, room, "bytes %zu.. of %zu", use->range.start, use->memory->root->range.end);
            return;
        }
    snprintf(text, room, "%#" PRIx64, command->values[index]);
}

static void list_arguments(const Command *command, char *list)
{
    for (int i = 0; i < command->kernel->layout->count; i++) {
        char argument[64];
        size_t length = strlen(list);
        describe_argument(command, i, argument, sizeof argument);
        snprintf(list + length, LIST_SIZE - length, "%s%s", i ? ", " : "; arguments: ", argument);
    }
}

static void failed(const Failure *failure)
{
    static bool reported;
    if (reported)
        return;
    reported = true;

    char arguments[LIST_SIZE] = "";
    if (failure->command && failure->command->kernel)
        list_arguments(failure->command, arguments);
    Site site = site_of(failure->call);
    Subject subject = about_site(&site);
    subject.kernel = failure->layout;
    if (failure->suspects > 1)
        report(&command_failed_check, subject,
               "this %s is the first of %zu in flight, one of which failed with status %d (--wait tells which)%s",
               failure->call.name, failure->suspects, failure->status, arguments);
    else
        report(&command_failed_check, subject, "this %s failed with status %d%s", failure->call.name, failure->status,
               arguments);
}

const Check command_failed_check = {
    .name = "command-failed",
    .level = LEVEL_ERROR,
    .summary = "A command ends with a negative status",
    .explanation = "A kernel that faults is accepted by its enqueue, and some later call returns the error. The\n"
                   "finding names the first command that the host had not yet seen succeed. With --wait the shim\n"
                   "waits for every command, and names the very one.\n",
    .failed = failed,
};
