/* The file through which this process's findings and totals reach the command.
 *
 * It is a shared mapping, so what is written survives a crash. Without a folder to put it in, the
 * journal is private and each new finding is printed on stderr. */
#ifndef SHIM_JOURNAL_H
#define SHIM_JOURNAL_H

#include "track/site.h"

/* Says how the shim was loaded, and makes the file: the proof that it was. */
void journal_start(Loading loading);

/* In a forked child: leave the parent's journal, and make another when there is something to write. */
void journal_leave(void);

Totals *journal_totals(void);

/* The N of journal.N, or -1 if there is no file. */
int journal_number(void);

void journal_note_unchecked(const char *kernel);
void journal_note_trace_error(int error);

/* The finding that has this key, or NULL. */
JournalEntry *journal_entry(uint64_t key);
void journal_add(uint64_t key, const JournalEntry *entry);

Place journal_place(const Site *site);

#endif
