/* The mapped journal, and a private index of its entries that folds repeats. */
#include "track/journal.h"

#include "track/state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { INDEX_SIZE = 2 * JOURNAL_ENTRIES };

typedef struct {
    uint64_t key;
    JournalEntry *entry;
} IndexSlot;

static Journal *journal;
static Loading loaded;
static int number = -1;
static IndexSlot slots[INDEX_SIZE];

/* Numbers are taken in turn, so the files sort by when each process first used OpenCL. */
static int create_file(void)
{
    for (number = 0;; number++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/journal.%d", settings.folder, number);
        int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

static Journal *map_file(void)
{
    int file = create_file();
    void *mapping = MAP_FAILED;
    /* A write to a page for which the disk has no room would kill the program, so all are reserved now. */
    if (file >= 0 && (errno = posix_fallocate(file, 0, sizeof(Journal))) == 0)
        mapping = mmap(NULL, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapping == MAP_FAILED) {
        fprintf(stderr, "clmigrate: cannot write a journal in %s: %s\n", settings.folder, strerror(errno));
        number = -1;
    }
    if (file >= 0)
        close(file);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static Journal *open_journal(void)
{
    if (journal)
        return journal;
    journal = settings.folder ? map_file() : NULL;
    if (!journal)
        journal = allocate(sizeof *journal);
    journal->loading = loaded;
    return journal;
}

void journal_start(Loading loading)
{
    loaded = loading;
    open_journal();
}

void journal_leave(void)
{
    if (number < 0)
        return;
    munmap(journal, sizeof *journal);
    journal = NULL;
    number = -1;
    memset(slots, 0, sizeof slots);
}

Totals *journal_totals(void)
{
    return &open_journal()->totals;
}

int journal_number(void)
{
    open_journal();
    return number;
}

static IndexSlot *slot_of(uint64_t key)
{
    size_t at = key % INDEX_SIZE;
    while (slots[at].entry && slots[at].key != key)
        at = (at + 1) % INDEX_SIZE;
    return &slots[at];
}

JournalEntry *journal_entry(uint64_t key)
{
    return slot_of(key)->entry;
}

void journal_note_unchecked(const char *kernel)
{
    if (!journal_totals()->unchecked++)
        snprintf(journal->unchecked_kernel, NAME_SIZE, "%s", kernel);
}

void journal_note_trace_error(int error)
{
    open_journal()->trace_error = error;
}

static void print_entry(const JournalEntry *entry)
{
    const Place *place = &entry->place;
    fprintf(stderr, "%s+0x%" PRIx64 ": %s: %s%s%s [%s]\n", journal->modules[place->frames[0].module],
            place->frames[0].address, level_name(entry->level), entry->kernel, *entry->kernel ? ": " : "", entry->text,
            entry->rule);
}

void journal_add(uint64_t key, const JournalEntry *entry)
{
    if (open_journal()->entry_count == JOURNAL_ENTRIES) {
        journal->totals.lost[entry->level]++;
        return;
    }
    journal->entries[journal->entry_count] = *entry;
    *slot_of(key) = (IndexSlot){key, &journal->entries[journal->entry_count]};
    journal->entry_count++;
    if (number < 0)
        print_entry(entry);
}

/* The path is made absolute, since the command that reads it has another working folder. */
static int module_number(const Module *module)
{
    char path[PATH_MAX];
    if (!module->path || !realpath(*module->path ? module->path : "/proc/self/exe", path))
        return -1;
    for (uint32_t i = 0; i < journal->module_count; i++)
        if (!strcmp(journal->modules[i], path))
            return (int)i;
    if (journal->module_count == JOURNAL_MODULES)
        return -1;
    snprintf(journal->modules[journal->module_count], MODULE_PATH_SIZE, "%s", path);
    return (int)journal->module_count++;
}

Place journal_place(const Site *site)
{
    Place place = {0};
    open_journal();
    snprintf(place.call, sizeof place.call, "%s", site->call ? site->call : "");
    for (int i = 0, kept = 0; i < SITE_DEPTH && site->frames[i]; i++) {
        Module module = module_of(site->frames[i]);
        int found = module_number(&module);
        if (found < 0)
            continue;
        place.frames[kept].module = (uint64_t)found;
        /* A return address may belong to the line after the call. */
        place.frames[kept++].address = (uintptr_t)site->frames[i] - module.base - 1;
    }
    return place;
}
