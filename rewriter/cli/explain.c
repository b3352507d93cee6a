/* `clmigrate explain`. A rule's text is Markdown, and the manual's table of rules is made from `explain --all`. */
#include "cli/commands.h"
#include "cli/suggestion.h"
#include "facts/suppression/suppression.h"
#include "report/report.h"

#include <string.h>

static int compare_rules(const void *a, const void *b)
{
    return strcmp((*(const struct rule *const *)a)->name, (*(const struct rule *const *)b)->name);
}

static GPtrArray *rules_selected_by(struct arena *arena, const char *selector)
{
    GPtrArray *rules = arena_list(arena);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if (selector_matches(selector, (*rule)->name))
            g_ptr_array_add(rules, (void *)*rule);
    g_ptr_array_sort(rules, compare_rules);
    return rules;
}

static void print_rule(const struct rule *rule, bool with_example)
{
    g_autofree char *explanation = g_strchomp(g_strdup(rule->explanation ? rule->explanation : ""));
    if (!with_example && strstr(explanation, "\n\n"))
        *strstr(explanation, "\n\n") = '\0';
    printf("## %s\n\n%s%s (%s)\n\n%s\n", rule->name, rule->summary, g_str_has_suffix(rule->summary, ".") ? "" : ".",
           level_name(rule->level), explanation);
}

static void print_list(const GPtrArray *rules)
{
    FOR_EACH (const struct rule *, rule, rules)
        printf("%-24s %s\n", rule->name, rule->summary);
}

static void print_manual(const GPtrArray *rules)
{
    puts("# Rules");
    FOR_EACH (const struct rule *, rule, rules) {
        putchar('\n');
        print_rule(rule, false);
    }
}

/* The shim's checks, and OpenCL's error codes, are explained by the program that holds them. Without a name it
 * lists the checks. */
static bool print_runtime_checks(struct arena *arena, const char *heading, const char *name)
{
    const char *command[] = {runtime_program(arena), "explain", name, NULL};
    g_autofree char *text = NULL;
    int status;
    if (!command[0] ||
        !g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &text, NULL, &status,
                      NULL) ||
        status != 0)
        return false;
    printf("%s%s", heading, text);
    return true;
}

/* A rule and a check that look for the same fault share a name. */
static enum exit_status explain_name(struct arena *arena, const char *name)
{
    const GPtrArray *family = rules_selected_by(arena, name);
    if (rule_named(name))
        print_rule(rule_named(name), true);
    else
        print_list(family);
    if (print_runtime_checks(arena, family->len ? "\nAs a check of `clmigrate run`:\n\n" : "", name) || family->len)
        return STATUS_CLEAN;
    return give_up(error_message(arena, "%s", spelling_check_selector(arena, name)));
}

enum exit_status command_explain(struct arena *arena, char **arguments)
{
    const char *name = arguments[0];
    if (name && arguments[1])
        return give_up(error_message(arena, "explain takes one rule's name"));
    if (name && (name[0] != '-' || g_ascii_isdigit(name[1])))
        return explain_name(arena, name);
    if (name && strcmp(name, "--all") == 0) {
        print_manual(rules_selected_by(arena, "all"));
    } else {
        print_list(rules_selected_by(arena, "all"));
        print_runtime_checks(arena, "\nThe checks of `clmigrate run`:\n", NULL);
    }
    return STATUS_CLEAN;
}
