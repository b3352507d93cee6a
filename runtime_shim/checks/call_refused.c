/* A call that returned an error which no other check accounts for. */
#include "checks/check.h"

#include "error_codes.h"

static bool has_failed;

static void failed(const Failure *failure)
{
    (void)failure;
    has_failed = true;
}

static void refused(cl_int status)
{
    const ErrorCode *code = error_code_numbered(status);
    if (innermost->explained || (has_failed && status_tells_of_failure(status)))
        return;
    if (code)
        report(&call_refused_check, about_this_call(), "%s returned %s (%d): %s", innermost->call.name, code->name,
               status, innermost->cause ? innermost->cause : code->meaning);
    else
        report(&call_refused_check, about_this_call(), "%s returned %d, an error of the driver's own",
               innermost->call.name, status);
}

const Check call_refused_check = {
    .name = "call-refused",
    .level = LEVEL_WARNING,
    .summary = "The driver refuses a call",
    .explanation = "The finding gives the error and its cause. It is harmless if the program expects the error and\n"
                   "handles it. Queries are how programs probe, so a refused one is shown only if the program then\n"
                   "fails. `clmigrate explain` also takes an error's name or number.\n",
    .failed = failed,
    .refused = refused,
};
