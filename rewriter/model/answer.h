/* The answer to a question about the program: yes, no, or unknown with a reason and a place.
 *
 * It is a struct so that it cannot be tested as a bool: whoever asks says which way a doubt falls. An edit needs
 * `surely` or `surely_not`; what only stops an edit may go by `possibly`. */
#ifndef MODEL_ANSWER_H
#define MODEL_ANSWER_H

#include "model/source.h"

struct doubt {
    struct span at;
    const char *reason; /* a clause: "an inactive #if branch names `origin`" */
};

enum verdict { VERDICT_UNKNOWN, VERDICT_NO, VERDICT_YES };

struct answer {
    enum verdict verdict;
    struct doubt doubt; /* if it is unknown */
};

static inline struct answer answer_of(bool holds)
{
    return (struct answer){.verdict = holds ? VERDICT_YES : VERDICT_NO};
}

static inline struct answer answer_unknown(struct span at, const char *reason)
{
    return (struct answer){VERDICT_UNKNOWN, {at, reason}};
}

static inline bool surely(struct answer answer)
{
    return answer.verdict == VERDICT_YES;
}

static inline bool surely_not(struct answer answer)
{
    return answer.verdict == VERDICT_NO;
}

static inline bool possibly(struct answer answer)
{
    return !surely_not(answer);
}

static inline bool is_unknown(struct answer answer)
{
    return answer.verdict == VERDICT_UNKNOWN;
}

/* Of two doubts, these keep the first. */
static inline struct answer answer_and(struct answer a, struct answer b)
{
    return surely(a) || surely_not(b) ? b : a;
}

static inline struct answer answer_or(struct answer a, struct answer b)
{
    return surely_not(a) || surely(b) ? b : a;
}

#endif
