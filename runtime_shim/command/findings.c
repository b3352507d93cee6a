/* Reading journals, then folding and sorting, then text and JSON.
 * A journal lay in a program that may have written anywhere, so nothing in it is trusted. */
#include "command/findings.h"

#include "command/command.h"
#include "command/json.h"
#include "track/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

const Check program_failed_rule = {
    .name = "program-failed",
    .level = LEVEL_ERROR,
    .summary = "The program exits with another status than 0, or is killed",
    .explanation =
        "The findings above it are those up to that moment, and often hold the cause. Objects that an early\n"
        "exit leaves behind show as leaks.\n",
};

const Check too_many_findings_rule = {
    .name = "too-many-findings",
    .level = LEVEL_WARNING,
    .summary = "A process had more distinct findings than the shim keeps",
    .explanation = "It keeps 2,048. This finding has the level of those that were left out. Fix the others, or leave\n"
                   "out a check with --ignore, and run again.\n",
};

static bool make_safe(Journal *journal)
{
    if (journal->entry_count > JOURNAL_ENTRIES || journal->module_count > JOURNAL_MODULES)
        return false;
    TERMINATE(journal->unchecked_kernel);
    for (uint32_t i = 0; i < journal->module_count; i++)
        TERMINATE(journal->modules[i]);
    for (JournalEntry *entry = journal->entries; entry < journal->entries + journal->entry_count; entry++) {
        TERMINATE(entry->rule);
        TERMINATE(entry->kernel);
        TERMINATE(entry->parameter);
        TERMINATE(entry->text);
        TERMINATE(entry->place.call);
        TERMINATE(entry->related.call);
        entry->level = entry->level == LEVEL_NOTE || entry->level == LEVEL_WARNING ? entry->level : LEVEL_ERROR;
    }
    return true;
}

/* Closes the file. NULL if it is damaged. */
static Journal *read_journal(FILE *file)
{
    Journal *journal = allocate(sizeof *journal);
    bool whole = fread(journal, sizeof *journal, 1, file) == 1;
    fclose(file);
    if (whole && make_safe(journal))
        return journal;
    free(journal);
    return NULL;
}

static void add_totals(Totals *sum, const Totals *part)
{
    sum->launches += part->launches;
    sum->sub_buffers += part->sub_buffers;
    sum->nanoseconds += part->nanoseconds;
    sum->uninspected += part->uninspected;
    sum->unchecked += part->unchecked;
    sum->emulated += part->emulated;
    sum->copied += part->copied;
    sum->refused_origins += part->refused_origins;
    sum->second_loaders += part->second_loaders;
    sum->lost[LEVEL_WARNING] += part->lost[LEVEL_WARNING];
    sum->lost[LEVEL_ERROR] += part->lost[LEVEL_ERROR];
}

static void add_journal(Findings *findings, const Journal *journal)
{
    size_t count = journal->entry_count;
    Lookup *lookups = allocate(2 * count * sizeof *lookups);
    findings->items = reallocate(findings->items, (findings->count + count) * sizeof *findings->items);
    for (size_t i = 0; i < count; i++) {
        Finding *finding = &findings->items[findings->count++];
        finding->entry = journal->entries[i];
        lookups[2 * i] = (Lookup){&finding->entry.place, &finding->location};
        lookups[2 * i + 1] = (Lookup){&finding->entry.related, &finding->related};
    }
    locate(journal, lookups, 2 * count);
    free(lookups);
    add_totals(&findings->totals, &journal->totals);
    if (!*findings->unchecked_kernel)
        memcpy(findings->unchecked_kernel, journal->unchecked_kernel, NAME_SIZE);
    if (journal->trace_error)
        findings->trace_error = journal->trace_error;
    findings->loading |= journal->loading;
}

static int compare_numbers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

/* Errors first, then by place. Findings that compare equal are one finding reached by several paths. */
static int compare_subjects(const Finding *a, const Finding *b)
{
    const int orders[] = {
        compare_numbers(b->entry.level, a->entry.level),
        strcmp(a->location.file, b->location.file),
        compare_numbers(a->location.line, b->location.line),
        strcmp(a->entry.rule, b->entry.rule),
        strcmp(a->entry.kernel, b->entry.kernel),
        compare_numbers(a->entry.argument, b->entry.argument),
        strcmp(a->entry.place.call, b->entry.place.call),
    };
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    int order = compare_subjects(a, b);
    return order ? order : strverscmp(a->entry.text, b->entry.text);
}

static void fold(Findings *findings)
{
    if (!findings->count)
        return;
    qsort(findings->items, findings->count, sizeof *findings->items, compare_findings);
    Finding *kept = findings->items;
    for (const Finding *next = kept + 1; next < findings->items + findings->count; next++) {
        if (compare_subjects(kept, next) == 0) {
            kept->entry.count += next->entry.count;
            kept->entry.bytes += next->entry.bytes;
        } else if (++kept != next) {
            *kept = *next;
        }
    }
    findings->count = (size_t)(kept + 1 - findings->items);
}

static bool is_emulated(const Finding *finding)
{
    return !strcmp(finding->entry.rule, sub_buffer_emulated_check.name);
}

/* The places that were emulated come last, beside the totals, and the costliest of them first. */
static int compare_costs(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    int order = compare_numbers(is_emulated(a), is_emulated(b));
    order = order ? order : compare_numbers((int64_t)b->entry.bytes, (int64_t)a->entry.bytes);
    return order ? order : compare_findings(a, b);
}

bool findings_read(Findings *findings, const Session *session)
{
    for (FILE *file; (file = session_open(session, "journal", findings->processes)); findings->processes++) {
        Journal *journal = read_journal(file);
        if (!journal)
            return complain("the shim's journal in %s is damaged: the disk is full, or the program wrote over it",
                            session->folder);
        add_journal(findings, journal);
        fold(findings);
        free(journal);
    }
    if (findings->count)
        qsort(findings->items, findings->count, sizeof *findings->items, compare_costs);
    for (Level level = LEVEL_WARNING; level <= LEVEL_ERROR; level++)
        if (findings->totals.lost[level])
            findings_add(findings, &too_many_findings_rule, level,
                         "more findings were left out; fix these, or use --ignore");
    return true;
}

Location findings_locate(const Session *session, int process, const Place *place)
{
    Location location = {0};
    FILE *file = session_open(session, "journal", process);
    Journal *journal = file ? read_journal(file) : NULL;
    if (journal)
        locate(journal, &(Lookup){place, &location}, 1);
    free(journal);
    return location;
}

void findings_add(Findings *findings, const Check *rule, Level level, const char *text)
{
    findings->items = reallocate(findings->items, (findings->count + 1) * sizeof *findings->items);
    Finding *finding = &findings->items[findings->count++];
    *finding = (Finding){.entry = {.level = (int32_t)level, .argument = NO_ARGUMENT, .count = 1}};
    snprintf(finding->entry.rule, sizeof finding->entry.rule, "%s", rule->name);
    snprintf(finding->entry.text, sizeof finding->entry.text, "%s", text);
}

void findings_drop_probes(Findings *findings)
{
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const JournalEntry *entry = &findings->items[i].entry;
        if (strcmp(entry->rule, call_refused_check.name) != 0 ||
            strncmp(entry->place.call, "clGet", strlen("clGet")) != 0)
            memmove(&findings->items[kept++], &findings->items[i], sizeof *findings->items);
    }
    findings->count = kept;
}

size_t findings_at_level(const Findings *findings, Level level)
{
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++)
        count += findings->items[i].entry.level == (int32_t)level;
    return count;
}

const Finding *findings_with_rule(const Findings *findings, const char *rule)
{
    for (size_t i = 0; i < findings->count; i++)
        if (!strcmp(findings->items[i].entry.rule, rule))
            return &findings->items[i];
    return NULL;
}

void write_location(FILE *out, const Location *location)
{
    if (location->line)
        fprintf(out, "%s:%u: ", location->file, location->line);
    else
        fprintf(out, "%s: ", *location->file ? location->file : "clmigrate");
}

void write_gaps(FILE *out, const Findings *findings)
{
    const Totals *totals = &findings->totals;
    if (totals->unchecked)
        fprintf(
            out,
            "clmigrate: note: the offsets of %" PRIu64 " launch%s were not checked, first of kernel %s: it has no "
            "argument names, as when it comes from a cached binary; pass --abi with the output of `clmigrate abi`\n",
            totals->unchecked, plural(totals->unchecked, "es"), findings->unchecked_kernel);
    if (totals->second_loaders)
        fputs("clmigrate: note: the program opened a second OpenCL loader, whose calls were not seen\n", out);
}

void write_size(FILE *out, uint64_t bytes)
{
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    size_t unit = 0;
    double size = (double)bytes / 1000;
    for (; size >= 1000 && unit + 1 < sizeof units / sizeof *units; unit++)
        size /= 1000;
    if (bytes < 10000)
        fprintf(out, "%" PRIu64 " bytes", bytes);
    else
        fprintf(out, "%.1f %s", size, units[unit]);
}

void write_finding(FILE *out, const Finding *finding)
{
    const JournalEntry *entry = &finding->entry;
    write_location(out, &finding->location);
    fprintf(out, "%s: ", level_name(entry->level));
    if (*entry->kernel)
        fprintf(out, "kernel %s", entry->kernel);
    if (entry->argument != NO_ARGUMENT)
        fprintf(out, ", argument %d", entry->argument);
    if (*entry->parameter)
        fprintf(out, " (%s)", entry->parameter);
    fprintf(out, "%s%s", *entry->kernel ? ": " : "", entry->text);
    if (entry->count > 1)
        fprintf(out, " (%" PRIu64 " times)", entry->count);
    if (is_emulated(finding)) {
        fputs("; ", out);
        write_size(out, entry->bytes);
        fputs(" copied", out);
    }
    fprintf(out, " [%s]\n", entry->rule);
    if (*finding->related.file) {
        write_location(out, &finding->related);
        fprintf(out, "note: its %s is here\n", entry->related.call);
    }
}

void write_location_json(FILE *out, const Location *location)
{
    json_write_member(out, "file", location->file);
    fprintf(out, location->line ? ", \"line\": %u" : ", \"line\": null", location->line);
}

static void write_finding_json(FILE *out, const Finding *finding)
{
    const JournalEntry *entry = &finding->entry;
    fprintf(out, "{\"level\": \"%s\"", level_name(entry->level));
    json_write_member(out, "rule", entry->rule);
    json_write_member(out, "message", entry->text);
    write_location_json(out, &finding->location);
    json_write_member(out, "call", entry->place.call);
    json_write_member(out, "kernel", entry->kernel);
    fprintf(out, entry->argument == NO_ARGUMENT ? ", \"argument\": null" : ", \"argument\": %d", entry->argument);
    json_write_member(out, "parameter", entry->parameter);
    fprintf(out, ", \"count\": %" PRIu64, entry->count);
    if (is_emulated(finding))
        fprintf(out, ", \"bytes_copied\": %" PRIu64, entry->bytes);
    if (*finding->related.file) {
        fputs(", \"related\": {\"call\": ", out);
        json_write_string(out, entry->related.call);
        write_location_json(out, &finding->related);
        fputc('}', out);
    }
    fputc('}', out);
}

void write_findings_json(FILE *out, const Findings *findings)
{
    fputs("\"findings\": [", out);
    for (size_t i = 0; i < findings->count; i++) {
        fputs(i ? ",\n    " : "\n    ", out);
        write_finding_json(out, &findings->items[i]);
    }
    fputs(findings->count ? "\n  ]" : "]", out);
}
