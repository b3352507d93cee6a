/* What a rule has to say, and the edits that go with it. */
#ifndef MODEL_FINDING_H
#define MODEL_FINDING_H

#include "model/obstacle.h"

/* Notes do not count as findings. */
enum level { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR };

struct pass;

struct rule {
    const char *name; /* "unmap-order" */
    enum level level;
    const char *summary;              /* one line */
    const char *explanation;          /* Markdown: one paragraph for the manual, then an example for `explain` */
    void (*apply)(struct pass *pass); /* NULL if another rule reports under this name */
};

/* Something to tell the user. All its edits are made, or none. */
struct finding {
    const struct rule *rule;
    enum level level;
    struct span at; /* may lie in kernel text */
    const char *message, *advice;
    const char *other_reasons; /* those that only the chain gives, or NULL; they tell equal messages apart */
    GPtrArray *chain;          /* struct step */
    GPtrArray *edits;          /* none if it is only reported */

    /* What it is part of, which is refused if its edits cannot be made. With none of them it stands alone: it can be
     * suppressed, and if its edits fail it is reported without them. */
    struct group *group;
    const struct offset *offset;   /* a new one */
    const struct binding *binding; /* a duty towards a new offset */
    const struct program *program; /* twins and support headers */

    /* Why its edits cannot be spelled. The driver treats that like edits that conflict or fail the check. */
    const struct obstacle *obstacle;

    bool is_quiet;        /* a detail of another finding's change, with no message of its own */
    bool is_about_change; /* has no edits, but speaks of this run's, so it is not asked of the result */
    struct arena *arena;
};

static inline bool stands_alone(const struct finding *finding)
{
    return !finding->group && !finding->offset && !finding->binding && !finding->program;
}

#endif
