/* A command that serial mode waited for in vain. */
#include "checks/check.h"

static void stalled(const Command *command, unsigned seconds)
{
    Site site = site_of(command->call);
    Subject subject = about_site(&site);
    subject.kernel = command_layout(command);
    report(&command_stalled_check, subject,
           "gave up after %u s: this %s has not ended, and may be waiting for the host or for a later command "
           "(if it is only slow, raise --timeout)",
           seconds, command->call.name);
}

const Check command_stalled_check = {
    .name = "command-stalled",
    .level = LEVEL_ERROR,
    .summary = "A command does not end while commands are run one at a time",
    .explanation = "--wait, --guard and `clmigrate verify` wait for each command before the program goes on. A kernel\n"
                   "that polls memory for the host, or for another kernel, then never ends, and the program is\n"
                   "stopped. Check it with a plain `clmigrate run`. A kernel that can see the host's memory gets\n"
                   "20 seconds, any other 60 if commands could overlap. --timeout sets a limit for all commands.\n",
    .stalled = stalled,
};
