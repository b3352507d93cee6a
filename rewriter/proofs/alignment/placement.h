/* Where generated definitions can stand in a kernel text, and what they may name there. */
#ifndef PROOFS_ALIGNMENT_PLACEMENT_H
#define PROOFS_ALIGNMENT_PLACEMENT_H

#include "model/kernel.h"
#include "model/project.h"

/* The place above a NODE_FUNCTION that every build which has the function passes through. */
struct span definition_anchor(struct project *project, const struct node *function);

/* Whether the type that a pointer points at exists at that place too. `half` and `double` need an extension, which an
 * #if inside the function may test or a #pragma there enable. */
bool pointee_exists_at_anchor(struct project *project, const struct node *pointer, struct span written);

/* The text that a source is, if it is not only included. */
const struct kernel_text *text_of_source(const struct project *project, const struct source *source);

/* False if the host may build a function without what stands above it, or has little room for the text. */
bool source_takes_definitions(const struct project *project, const struct source *source);

/* False then too, and in a stringify macro. Copies of a text must stay alike, so what one cannot hold, none gets. */
bool source_takes_directives(const struct project *project, const struct source *source);

/* Whether a backslash or a quote may be added: not the first, to a text that the build may put between quotes. */
bool source_takes_byte(const struct project *project, const struct source *source, char byte);

#endif
