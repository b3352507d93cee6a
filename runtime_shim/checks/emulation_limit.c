/* Under --emulate: a call that the emulation refuses, or serves only as far as the specification asks. */
#include "checks/check.h"

static void fell_short(bool refused, const char *reason)
{
    Subject subject = about_this_call();
    subject.doubtful = !refused;
    report(&emulation_limit_check, subject, refused ? "a call on an emulated sub-buffer fails: %s" : "%s", reason);
}

const Check emulation_limit_check = {
    .name = "emulation-limit",
    .level = LEVEL_ERROR,
    .summary = "The emulation cannot serve a call in full (needs --emulate)",
    .explanation = "As an error, the call was refused and changed nothing. As a warning, the program does what the\n"
                   "specification leaves undefined: a launch has overlapping arguments, of which it may write one,\n"
                   "or two devices write one parent at once. Overlap is harmless unless the kernel reads through one\n"
                   "argument what it has just written through the other.\n",
    .emulation_fell_short = fell_short,
};
