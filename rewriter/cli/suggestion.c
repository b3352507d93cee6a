#include "cli/suggestion.h"

#include "cli/typing.h"
#include "facts/suppression/suppression.h"
#include "report/report.h"
#include "rule.h"

#include <string.h>

enum { LONGEST_WORD = 64, LONGEST_LIST = 14 };

int spelling_index(const char *word, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (strcmp(word, choices[i]) == 0)
            return i;
    return -1;
}

/* Levenshtein's, one row at a time. */
static size_t distance(const char *word, const char *choice)
{
    size_t length = MIN(strlen(word), LONGEST_WORD), row[LONGEST_WORD + 1];
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *choice; choice++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (g_ascii_tolower(word[i - 1]) != g_ascii_tolower(*choice));
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

const char *spelling_complaint(struct arena *arena, const char *kind, const char *word, const char *const *choices)
{
    const char *nearest = "";
    for (const char *const *choice = choices; *choice; choice++)
        if (!*nearest || distance(word, *choice) < distance(word, nearest))
            nearest = *choice;
    const char *unknown = arena_printf(arena, "unknown %s `%s`", kind, printable(arena, word));
    if (distance(word, nearest) <= MAX(strlen(word), strlen(nearest)) / 2 ||
        g_strv_length((char **)choices) > LONGEST_LIST)
        return arena_printf(arena, "%s; did you mean `%s`?", unknown, nearest);
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return arena_printf(arena, "%s; the choices are %s", unknown, list);
}

const char *spelling_check_selector(struct arena *arena, const char *selector)
{
    if (selector_is_known(selector))
        return NULL;
    if (strpbrk(selector, ",; "))
        return typed_several(arena, printable(arena, selector));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        g_ptr_array_add(names, (char *)(*rule)->name);
    g_ptr_array_add(names, NULL);
    return spelling_complaint(arena, "rule", selector, (const char *const *)names->pdata);
}
