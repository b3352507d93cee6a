/* Entries of earlier parses: in memory for this run, and under XDG_CACHE_HOME for later ones.
 *
 * A job's key covers its own file, its flags and the parser. Its headers are checked through the entry's dependencies,
 * and one key may have several entries, such as one for the headers as they are and one for them as they would be. */
#ifndef FRONTEND_CACHE_H
#define FRONTEND_CACHE_H

#include "frontend/job.h"

/* Whether to use the disk. The first call decides. */
void cache_open(bool is_lasting, const char *parser);

/* Where workers keep precompiled headers: the cache, or else a folder that cache_close removes. "" if there is none. */
const char *cache_folder(void);

/* An image that is right for the job and the overlay, or NULL. The caller frees it. */
GBytes *cache_find(const struct job *job, struct overlay *overlay);
void cache_keep(const struct job *job, GBytes *entry);

/* A job that crashed the parser or ran into a limit is not tried again in this run, unless its file changes. */
const char *cache_failure(const struct job *job);
void cache_keep_failure(const struct job *job, const char *failure);

void cache_close(void); /* and trims the folder to CACHE_MIB_LIMIT, least recently used first */

#endif
