/* Whether a library that takes offsets can be given a view's parent, and the text that does so. */
#ifndef PROOFS_VIEW_LIBRARY_CALL_H
#define PROOFS_VIEW_LIBRARY_CALL_H

#include "facts/flow/libraries.h"

struct library_call {
    struct library_operand operand;
    struct span buffer, offset;
    const char *extent; /* an expression for the elements that the library tests; "" if it tests none */
};

/* False if the buffer has no offset, or if something that would be named twice has an effect or is not written out. */
bool library_takes_view(struct project *project, const struct node *call, const struct node *buffer,
                        struct library_call *found);

/* The same text for a call in an inactive branch, given its arguments (struct span). Those that would be named twice
 * must be spelled as in the call that was parsed; else NULL. */
const char *library_extent_in_sibling(struct project *project, const struct node *call,
                                      const struct library_call *parsed, const GArray *arguments);

/* The extent for a call's own arguments, or for a sibling's; NULL if one is not written out. `may_repeat` gets whether
 * they are proven to have no effects. */
const char *library_extent(struct project *project, const struct node *call, const struct library_operand *operand,
                           const GArray *sibling, bool *may_repeat);

#endif
