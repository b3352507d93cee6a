/* The tables behind link.h, shared by the files of this folder. */
#ifndef FACTS_LINK_SYMBOLS_H
#define FACTS_LINK_SYMBOLS_H

#include "facts/link/link.h"
#include "model/token.h"

struct link {
    struct arena *arena;
    GHashTable *definitions;             /* key -> nodes, one for each spelling */
    GHashTable *overriders;              /* a virtual method's key -> NODE_FUNCTIONs */
    GHashTable *resolved;                /* symbol -> nodes */
    GHashTable *ambiguous;               /* keys that some unit cannot resolve to one definition */
    GHashTable *mains;                   /* unit -> its `main` */
    GHashTable *components;              /* unit -> a unit that stands for all that may share data with it */
    GHashTable *identities;              /* symbol or shared name -> symbol */
    GHashTable *references;              /* identity -> nodes */
    GHashTable *callers, *address_taken; /* by NODE_FUNCTION */
    GHashTable *covered;                 /* spans of tokens */
    GHashTable *unseen_callers;          /* by NODE_FUNCTION */
    GHashTable *kernels;                 /* the units of kernels that are indexed */
    GPtrArray *known_calls, *loader_calls;
};

/* As link_definitions, without the copies from other builds. */
const GPtrArray *first_definitions(struct project *project, const struct unit *unit, const struct symbol *symbol);

/* Drops the copies of a header's function that another unit's can stand for, and gives whether there were any. */
bool fold_functions(struct project *project);

/* Whether a declaration or #pragma with the name has such a token too. */
bool declaration_has(struct source *source, const char *name, bool (*is_mark)(const struct token *));

void find_programs(struct project *project);
void mark_shipped_units(struct project *project);
struct unit *component_of(const struct link *link, const struct unit *unit);

#endif
