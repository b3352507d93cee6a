/* The table of checks, and the way from a finding to the journal. */
#include "checks/check.h"

#include "track/journal.h"
#include "track/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CHECK_ROW(name) &name##_check,
const Check *const checks[CHECK_COUNT] = {CHECKS(CHECK_ROW)};

bool checks_ignored[CHECK_COUNT];

const Check *check_named(const char *name, size_t length)
{
    for (int i = 0; i < CHECK_COUNT; i++)
        if (!strncmp(checks[i]->name, name, length) && !checks[i]->name[length])
            return checks[i];
    return NULL;
}

static bool ignored(const Check *check)
{
    for (const char *at = settings.ignored; at && *at; at += strspn(at, ",")) {
        size_t length = strcspn(at, ",");
        if (check_named(at, length) == check)
            return true;
        at += length;
    }
    return false;
}

void checks_start(void)
{
    for (int i = 0; i < CHECK_COUNT; i++)
        checks_ignored[i] = ignored(checks[i]);
}

static uint64_t key_of(const Check *check, const Subject *subject, const Site *site)
{
    const uint64_t parts[] = {(uintptr_t)check, (uintptr_t)subject->kernel, (uint64_t)subject->argument,
                              subject->doubtful};
    return digest(digest(0, parts, sizeof parts), site->frames, sizeof site->frames);
}

static void describe(JournalEntry *entry, const Subject *subject)
{
    const Layout *kernel = subject->kernel;
    entry->argument = subject->argument;
    if (subject->related)
        entry->related = journal_place(subject->related);
    if (kernel)
        memcpy(entry->kernel, kernel->name, NAME_SIZE);
    if (kernel && subject->argument >= 0 && subject->argument < kernel->count)
        memcpy(entry->parameter, kernel->parameters[subject->argument].name, NAME_SIZE);
}

void report(const Check *check, Subject subject, const char *format, ...)
{
    Site site = subject.site ? *subject.site : site_here();
    uint64_t key = key_of(check, &subject, &site);
    JournalEntry *earlier = journal_entry(key);
    if (innermost && check->level == LEVEL_ERROR)
        innermost->explained = true;
    if (earlier) {
        earlier->count++;
        return;
    }
    JournalEntry entry = {
        .level = subject.doubtful ? LEVEL_WARNING : check->level, .count = 1, .place = journal_place(&site)};
    snprintf(entry.rule, sizeof entry.rule, "%s", check->name);
    describe(&entry, &subject);
    va_list values;
    va_start(values, format);
    vsnprintf(entry.text, sizeof entry.text, format, values);
    va_end(values);
    journal_add(key, &entry);
}

void report_bytes(const Check *check, Subject subject, size_t bytes)
{
    JournalEntry *entry = journal_entry(key_of(check, &subject, subject.site));
    if (entry)
        entry->bytes += bytes;
}
