/* Findings that a project has accepted. Each is known by what it is about and not by its line number, so it stays
 * accepted when lines move. */
#ifndef FACTS_SUPPRESSION_BASELINE_H
#define FACTS_SUPPRESSION_BASELINE_H

#include "model/file_name.h"
#include "model/settings.h"

#define BASELINE_NAME ".clmigrate-baseline"

/* One line of text: the rule, the file, the function, which of its equal lines, and that line's tokens. */
const char *baseline_fingerprint(struct arena *arena, const struct settings *settings, const char *rule,
                                 struct span at);

/* Adds the fingerprints of a baseline file to settings->baseline, however an editor has saved it. Returns 0, or the
 * number of a line that is none. */
unsigned baseline_parse(struct arena *arena, struct settings *settings, const char *bytes, size_t size);

/* The text of a baseline file that holds these fingerprints (char *), which it sorts. */
const char *baseline_format(struct arena *arena, GPtrArray *fingerprints);

#endif
