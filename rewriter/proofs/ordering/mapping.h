/* One map at one moment, and how its pointer and its unmap are recognised. */
#ifndef PROOFS_ORDERING_MAPPING_H
#define PROOFS_ORDERING_MAPPING_H

#include "proofs/ordering/command.h"

/* What a map gives the host: one object for each place that the pointer is kept in. */
struct mapping {
    const struct command *map;
    struct value *value; /* NULL for SVM */
    const struct object *memory;
    GPtrArray *pointers; /* struct object; never empty */
    bool is_read_only;
};

struct mapping mapping_of(struct project *project, const struct command *map);

/* `has_moved` is as for `relate`: of the pointer here, and of the memory below. */
bool mapping_is_behind(struct project *project, const struct mapping *mapping, struct moment pointer, bool has_moved);
bool mapping_may_end(struct project *project, const struct mapping *mapping, const struct command *unmap,
                     bool has_moved);

enum unmapping { UNMAPPED_NOWHERE, UNMAPPED_IN_SIGHT, UNMAPPED_UNSEEN };

/* Whether any unmap of the project may end it, and whether one of those may run where no walk goes. */
enum unmapping mapping_unmapped(struct project *project, const struct mapping *mapping);

#endif
