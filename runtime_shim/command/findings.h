/* The findings and totals of every process of a session, located, folded and sorted. */
#ifndef SHIM_FINDINGS_H
#define SHIM_FINDINGS_H

#include "checks/check.h"
#include "command/locations.h"
#include "command/session.h"

typedef struct {
    JournalEntry entry;
    Location location, related;
} Finding;

/* Start it cleared, and free `items`. */
typedef struct {
    Finding *items;
    size_t count;
    Totals totals;
    char unchecked_kernel[NAME_SIZE];
    int trace_error;
    int processes;    /* that the shim was loaded into */
    unsigned loading; /* the Loading values that occurred */
} Findings;

/* Complains and returns false if a journal is damaged. */
bool findings_read(Findings *findings, const Session *session);

/* The location of a place in the given process's journal. */
Location findings_locate(const Session *session, int process, const Place *place);

/* Rules whose findings come from the command and have no place. */
extern const Check program_failed_rule, too_many_findings_rule;
void findings_add(Findings *findings, const Check *rule, Level level, const char *text);

/* Takes out the refusals of queries, by which a program that works has only probed. */
void findings_drop_probes(Findings *findings);

size_t findings_at_level(const Findings *findings, Level level);

/* The first with that rule, or NULL. */
const Finding *findings_with_rule(const Findings *findings, const char *rule);

/* Writes "file:line: ", or "clmigrate: " for an empty location. */
void write_location(FILE *out, const Location *location);
void write_location_json(FILE *out, const Location *location);

/* Notes on what was not checked. */
void write_gaps(FILE *out, const Findings *findings);

/* Writes a count of bytes in a unit that suits it. */
void write_size(FILE *out, uint64_t bytes);

void write_finding(FILE *out, const Finding *finding);
void write_findings_json(FILE *out, const Findings *findings);

/* The ending of a noun that has this count. */
static inline const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

#endif
