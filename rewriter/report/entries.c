#include "report/entries.h"

#include <string.h>

/* So few fixes of one rule are each worth a look. */
enum { FIXES_SHOWN = 3 };

static const struct group *first_changed(const struct offset *offset)
{
    FOR_EACH (const struct group *, group, offset && offset->is_new ? offset->groups : NULL)
        if (!group->is_migrated)
            return group;
    return NULL;
}

static const struct group *group_served(const struct outcome *outcome, const struct finding *finding)
{
    const struct plan *plan = outcome->migration->plan;
    if (finding->group || finding->offset)
        return finding->group ? finding->group : first_changed(finding->offset);
    FOR_EACH (const struct kernel_parameter *, parameter, finding->binding ? finding->binding->parameters : NULL)
        if (first_changed(plan_offset(plan, parameter)))
            return first_changed(plan_offset(plan, parameter));
    return NULL;
}

static struct report_entry *add_entry(struct arena *arena, GPtrArray *entries, const struct message *message)
{
    struct report_entry *entry = ARENA_NEW(arena, struct report_entry);
    *entry = (struct report_entry){message, arena_list(arena), arena_list(arena)};
    g_ptr_array_add(entries, entry);
    return entry;
}

/* Equal for the messages that one entry can stand for. */
static const char *cause_of(const struct outcome *outcome, const struct message *message, GHashTable *fixes)
{
    const struct finding *finding = message->finding;
    if (message->is_fixed && finding->group)
        return arena_printf(outcome->arena, "%p %s", (void *)finding->group, finding->rule->name);
    if (!message->is_fixed)
        return arena_printf(outcome->arena, "%s %d %s %s", finding->rule->name, finding->level, finding->message,
                            finding->other_reasons ? finding->other_reasons : "");
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(fixes, finding->rule)) + 1;
    g_hash_table_insert(fixes, (void *)finding->rule, GUINT_TO_POINTER(count));
    return arena_printf(outcome->arena, "%s %u", finding->rule->name, MIN(count, FIXES_SHOWN));
}

GPtrArray *outcome_entries(const struct outcome *outcome, bool folds)
{
    struct arena *arena = outcome->arena;
    GPtrArray *entries = arena_list(arena);
    g_autoptr(GHashTable) by_cause = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) fixes = g_hash_table_new(NULL, NULL), mechanics = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct message *, message, outcome->messages)
        if (message->is_fixed && message->finding->group)
            table_list(arena, mechanics, message->finding->group);
    FOR_EACH (struct message *, message, outcome->messages) {
        const struct finding *finding = message->finding;
        GPtrArray *owed = folds && message->is_fixed && !finding->group
                              ? g_hash_table_lookup(mechanics, group_served(outcome, finding))
                              : NULL;
        const char *cause = owed ? NULL : cause_of(outcome, message, fixes);
        struct report_entry *same = cause && folds ? g_hash_table_lookup(by_cause, cause) : NULL;
        if (owed || same)
            g_ptr_array_add(owed ? owed : same->repeats, message);
        else
            g_hash_table_insert(by_cause, (void *)cause, add_entry(arena, entries, message));
    }
    FOR_EACH (struct report_entry *, entry, entries) {
        void *owed;
        if (entry->message->is_fixed &&
            g_hash_table_steal_extended(mechanics, entry->message->finding->group, NULL, &owed))
            entry->mechanics = owed;
    }
    return entries;
}

struct rule_count {
    const char *rule;
    unsigned count;
};

static int compare_counts(const void *left, const void *right)
{
    const struct rule_count *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->rule, b->rule);
}

const char *count_by_rule(struct arena *arena, const GPtrArray *messages, const char *separator)
{
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(struct rule_count));
    FOR_EACH (const struct message *, message, messages) {
        unsigned i = 0;
        while (i < tallies->len && g_array_index(tallies, struct rule_count, i).rule != message->finding->rule->name)
            i++;
        if (i == tallies->len)
            g_array_append_val(tallies, ((struct rule_count){message->finding->rule->name, 0}));
        g_array_index(tallies, struct rule_count, i).count++;
    }
    g_array_sort(tallies, compare_counts);
    GString *text = g_string_new("");
    for (unsigned i = 0; i < tallies->len; i++) {
        struct rule_count tally = g_array_index(tallies, struct rule_count, i);
        g_string_append_printf(text, "%s%u %s", i ? separator : "", tally.count, tally.rule);
    }
    return arena_adopt(arena, g_string_free(text, FALSE), g_free);
}
