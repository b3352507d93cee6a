/* Entries of earlier parses, under XDG_CACHE_HOME; in memory for this run where that cannot be written.
 *
 * A job's key covers its own file, its flags and the parser. Its headers are checked through the entry's dependencies,
 * and one key may have several entries, such as one for the headers as they are and one for them as they would be. */
#ifndef FRONTEND_CACHE_H
#define FRONTEND_CACHE_H

#include "frontend/job.h"

struct cache;

/* `is_lasting` says whether to use the disk. */
struct cache *cache_open(struct arena *arena, bool is_lasting, const char *parser);
void cache_close(struct cache *cache); /* trims the folder to CACHE_MIB_LIMIT, least recently used first */

/* Where workers keep precompiled headers: the cache, or else a folder that cache_close removes. "" if there is none. */
const char *cache_prelude_folder(struct cache *cache);

/* Each gives an image that is right for the job and the overlay, or NULL. The caller frees it. */
GBytes *cache_find(struct cache *cache, const struct job *job, struct overlay *overlay);
GBytes *cache_keep(struct cache *cache, const struct job *job, struct overlay *overlay, GBytes *entry);

/* A job that crashed the parser or ran into a limit is not tried again in this run, unless its file changes. */
const char *cache_failure(struct cache *cache, const struct job *job);
void cache_keep_failure(struct cache *cache, const struct job *job, const char *failure);

/* Appends what all the images so far depend on, apart from what they read through the overlay. */
void cache_add_dependencies(const struct cache *cache, GByteArray *dependencies);

/* Other entries, such as whole results, by a key of any bytes; the parser and the search paths are added to it. */
GBytes *cache_load(struct cache *cache, const GString *key);
void cache_store(struct cache *cache, const GString *key, GBytes *entry);

#endif
