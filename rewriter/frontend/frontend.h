/* Parses sources into the model. libclang runs in worker processes, so it can crash or hang on its own. */
#ifndef FRONTEND_FRONTEND_H
#define FRONTEND_FRONTEND_H

#include "model/project.h"

struct parse_request {
    struct source *source; /* a file of the overlay, or kernel text */
    enum language language;
    GPtrArray *flags;    /* char *: -I, -isystem, -D, -U, -include, -std, -cl-std; the frontend adds what it needs */
    GPtrArray *extras;   /* struct source: texts that are not in the overlay and that the parse may include; or NULL */
    struct arena *arena; /* for the unit; NULL for the project's */
};

/* The workers and the cache of one run. They end with the arena. */
struct frontend *frontend_open(struct arena *arena, const struct settings *settings);

/* A unit for each request, in order. One that could not be parsed is empty and has its `failure` set. */
GPtrArray *frontend_parse(struct project *project, const GPtrArray *requests);

/* Why no file at all could be parsed (no worker, no libclang), or NULL. */
const char *frontend_failure(const struct frontend *frontend);

/* Whether the units so far follow from the files alone: no parse crashed, ran out of time or met a changing file. */
bool frontend_is_repeatable(const struct frontend *frontend);

struct cache *frontend_cache(const struct frontend *frontend);

#endif
