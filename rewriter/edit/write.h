/* Writes a migration to the disk: all files or none.
 *
 * Each new text is first written beside its file. One rename of a journal then commits them all, and only after it are
 * they moved into place. A run that is killed leaves the journal, from which the next run undoes what was not yet
 * committed or finishes what was. Modes, owners and extended attributes are kept, and so are links, since paths have
 * them resolved. */
#ifndef EDIT_WRITE_H
#define EDIT_WRITE_H

#include "model/file_name.h"
#include "model/settings.h"

/* Writes each struct file_change. Returns NULL, or a sentence that says what failed and in what state the tree is. */
const char *write_changes(struct arena *arena, const struct settings *settings, const GPtrArray *changes);

/* Whether the run that left this journal may have changed some files and not others. */
bool write_is_half_done(struct arena *arena, const char *journal);

/* Finishes or undoes that run. Returns NULL, or why it cannot. */
const char *write_recover(struct arena *arena, const struct settings *settings, const char *journal);

#endif
