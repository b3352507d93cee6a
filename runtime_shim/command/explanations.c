/* clmigrate explain, for the rules of `clmigrate run` and for OpenCL's error codes. */
#include "command/command.h"

#include "command/findings.h"
#include "error_codes.h"

#include <stdlib.h>
#include <string.h>

/* The checks, then the command's own rules, then NULL. */
static const Check *rule_numbered(size_t number)
{
    static const Check *const others[] = {&program_failed_rule, &too_many_findings_rule, NULL};
    return number < CHECK_COUNT ? checks[number] : others[number - CHECK_COUNT];
}

/* Logs often drop the sign. */
static const ErrorCode *error_code_for(const char *word)
{
    char *end;
    long number = strtol(word, &end, 10);
    return *end ? error_code_named(word) : error_code_numbered(number > 0 ? -number : number);
}

static bool explain_rule(const char *name)
{
    const Check *rule;
    for (size_t i = 0; (rule = rule_numbered(i)) && strcmp(rule->name, name) != 0; i++)
        continue;
    if (rule)
        printf("%s (%s %s of `clmigrate run`)\n\n%s.\n\n%s", rule->name, rule->level == LEVEL_ERROR ? "an" : "a",
               level_name((int32_t)rule->level), rule->summary, rule->explanation);
    return rule != NULL;
}

static bool explain_error(const char *word)
{
    const ErrorCode *code = error_code_for(word);
    if (code)
        printf("%s (%d): %s.\n\n%s", code->name, code->number, code->meaning,
               code->advice ? code->advice : "`clmigrate run -- COMMAND` names the call that returns it.\n");
    return code != NULL;
}

int explain_command(int argc, char **argv)
{
    for (size_t i = 0; argc < 2 && rule_numbered(i); i++)
        printf("%-24s %s\n", rule_numbered(i)->name, rule_numbered(i)->summary);
    if (argc < 2 || explain_rule(argv[1]) || explain_error(argv[1]))
        return EXIT_CLEAN;
    complain("no rule or error code is named '%s'; `clmigrate explain` lists the rules", argv[1]);
    return EXIT_TROUBLE;
}
