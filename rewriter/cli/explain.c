/* `clmigrate explain`. A rule's text is Markdown, so `explain --all` is the manual's page of rules as it stands. */
#include "cli/commands.h"
#include "cli/spelling.h"
#include "report/report.h"
#include "scan/suppression.h"

#include <string.h>

static const char INTRODUCTION[] =
    "# Rules\n\n"
    "<!-- scripts/update-docs writes this page from the text in rules/. -->\n\n"
    "A message ends with its rule's name, and `clmigrate explain NAME` prints the same text as this page. Notes do "
    "not\n"
    "count as findings. [Configuration](configuration.md) says how to select and suppress rules, and the page of the\n"
    "[runtime shim](shim.md) has the checks that run with the program.\n\n"
    "| rule | level | summary |\n"
    "|---|---|---|\n";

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

static void print_rule(const struct rule *rule)
{
    g_autofree char *explanation = g_strchomp(g_strdup(rule->explanation ? rule->explanation : ""));
    printf("## %s\n\n%s%s (%s)\n\n%s\n", rule->name, rule->summary, g_str_has_suffix(rule->summary, ".") ? "" : ".",
           level_name(rule->level), explanation);
}

static void print_list(const GPtrArray *rules)
{
    FOR_EACH (const struct rule *, rule, rules)
        printf("%-26s %s\n", rule->name, rule->summary);
}

static void print_manual(const GPtrArray *rules)
{
    fputs(INTRODUCTION, stdout);
    FOR_EACH (const struct rule *, rule, rules)
        printf("| [`%s`](#%s) | %s | %s |\n", rule->name, rule->name, level_name(rule->level), rule->summary);
    FOR_EACH (const struct rule *, rule, rules) {
        putchar('\n');
        print_rule(rule);
    }
}

/* The shim's checks are explained by the program that holds them. */
static bool print_runtime_check(struct arena *arena, const char *name)
{
    const char *command[] = {runtime_program(arena), "explain", name, NULL};
    g_autofree char *text = NULL;
    int status;
    if (!command[0] ||
        !g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &text, NULL, &status,
                      NULL) ||
        status != 0)
        return false;
    fputs(text, stdout);
    return true;
}

enum exit_status command_explain(struct arena *arena, char **arguments)
{
    const char *name = arguments[0];
    if (name && arguments[1])
        return give_up(error_message(arena, "explain takes one rule's name"));
    bool is_manual = name && strcmp(name, "--all") == 0;
    const GPtrArray *rules = rules_selected_by(arena, !name || name[0] == '-' ? "all" : name);
    if (is_manual)
        print_manual(rules);
    else if (name && rule_named(name))
        print_rule(rule_named(name));
    else if (rules->len)
        print_list(rules);
    else if (name && !print_runtime_check(arena, name))
        return give_up(error_message(arena, "%s", spelling_check_selector(arena, name)));
    return STATUS_CLEAN;
}
